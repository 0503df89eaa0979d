ui_sources += files(
  'explorer.c',
  'explorer_help.c',
  'sections.c',
  'security.c',
  'tune.c',
  'tuning.c',
)
