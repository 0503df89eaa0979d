ui_sources += files(
  'explorer.c',
  'tune.c',
  'tuning.c',
)
