engine_sources += files(
  'criteria.c',
  'curve_matrix.c',
  'duplicates.c',
  'index.c',
)
