engine_sources += files(
  'joint.c',
  'layout.c',
  'steps.c',
)
