engine_sources += files(
  'criteria.c',
  'curve_matrix.c',
  'cut.c',
  'duplicates.c',
  'index.c',
  'information.c',
  'kullback_leibler.c',
  'nearest.c',
  'optimality.c',
  'posterior_variance.c',
  'random.c',
  'weighted_information.c',
)
