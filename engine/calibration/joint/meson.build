engine_sources += files(
  'joint.c',
  'layout.c',
  'logistic.c',
  'steps.c',
)
vector_sources += files('binomial.c')
