ui_sources += files(
  'field.c',
  'pane.c',
  'screen.c',
  'wording.c',
)
