sims_sources += files(
  'goals.c',
  'prices.c',
  'rule.c',
  'search.c',
  'sweep.c',
  'tune.c',
)
