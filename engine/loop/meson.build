engine_sources += files(
  'draw.c',
  'give.c',
  'inspect.c',
  'interval.c',
  'test.c',
)
