engine_sources += files(
  'arena.c',
  'family.c',
  'item_step.c',
  'logistic.c',
  'patterns.c',
  'preparation.c',
  'rating_scale.c',
  'result.c',
  'review.c',
  'sharpness.c',
  'unequal_forms.c',
)
vector_sources += files(
  'binomial.c',
)
