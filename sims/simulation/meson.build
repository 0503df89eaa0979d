sims_sources += files(
  'groups.c',
  'pairing.c',
  'population.c',
  'run.c',
  'sums.c',
  'trace.c',
  'usage.c',
  'walk.c',
)
