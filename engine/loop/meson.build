engine_sources += files(
  'draw.c',
  'inspect.c',
  'test.c',
)
