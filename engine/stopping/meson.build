engine_sources += files(
  'classify.c',
  'stopping.c',
)
