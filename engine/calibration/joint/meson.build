engine_sources += files(
  'joint.c',
  'layout.c',
  'partial_credit.c',
  'steps.c',
)
