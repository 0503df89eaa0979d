engine_sources += files(
  'criteria.c',
  'duplicates.c',
  'index.c',
  'panel.c',
)
