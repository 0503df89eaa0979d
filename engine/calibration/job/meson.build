engine_sources += files(
  'anchors.c',
  'bank_entries.c',
  'categories.c',
  'factor_choice.c',
  'input.c',
  'item_checks.c',
  'job.c',
  'methods.c',
  'pattern.c',
  'populations.c',
  'priors.c',
  'weights.c',
)
