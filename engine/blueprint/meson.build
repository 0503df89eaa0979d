engine_sources += files(
  'attributes.c',
  'columns.c',
  'compile.c',
  'condition.c',
  'rows.c',
  'rules.c',
  'tokens.c',
)
