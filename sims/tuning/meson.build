sims_sources += files(
  'goals.c',
  'rule.c',
  'search.c',
  'security.c',
  'shortfall.c',
  'sweep.c',
  'sweep_figures.c',
  'tune.c',
)
