engine_sources += files(
  'decisions.c',
  'decisions_of_answers.c',
  'domain_score.c',
  'scale.c',
  'subscores.c',
  'sum_table.c',
)
