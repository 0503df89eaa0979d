ui_sources += files(
  'field.c',
  'keyboard.c',
  'pane.c',
  'screen.c',
  'sequences.c',
  'wording.c',
)
