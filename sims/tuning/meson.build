sims_sources += files(
  'cost.c',
  'goals.c',
  'rule.c',
  'search.c',
  'security.c',
  'shortfall.c',
  'sweep.c',
  'sweep_figures.c',
  'tune.c',
)
