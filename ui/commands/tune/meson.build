ui_sources += files(
  'explorer.c',
  'sections.c',
  'security.c',
  'tune.c',
  'tuning.c',
)
