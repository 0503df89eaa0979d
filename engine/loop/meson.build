engine_sources += files(
  'draw.c',
  'forms.c',
  'give.c',
  'inspect.c',
  'interval.c',
  'stop.c',
  'test.c',
)
