engine_sources += files(
  'criteria.c',
  'index.c',
  'panel.c',
)
