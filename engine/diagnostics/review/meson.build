engine_sources += files(
  'classical.c',
  'dependence.c',
  'distractors.c',
  'm2.c',
  'mantel_haenszel.c',
  'review.c',
  's_x2.c',
  'sample.c',
)
