sims_sources += files(
  'goals.c',
  'rule.c',
  'search.c',
  'shortfall.c',
  'sweep.c',
  'sweep_figures.c',
  'tune.c',
)
