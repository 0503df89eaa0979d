engine_sources += files(
  'draw.c',
  'inspect.c',
  'interval.c',
  'test.c',
)
