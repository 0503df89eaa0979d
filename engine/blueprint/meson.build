engine_sources += files(
  'attainment.c',
  'attributes.c',
  'columns.c',
  'compile.c',
  'condition.c',
  'conflict.c',
  'costs.c',
  'review.c',
  'rows.c',
  'rules.c',
  'tokens.c',
  'warnings.c',
)
