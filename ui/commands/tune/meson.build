ui_sources += files(
  'explorer.c',
  'security.c',
  'tune.c',
  'tuning.c',
)
