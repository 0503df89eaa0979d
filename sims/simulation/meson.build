sims_sources += files(
  'groups.c',
  'pairing.c',
  'population.c',
  'room.c',
  'run.c',
  'sums.c',
  'trace.c',
  'usage.c',
  'walk.c',
)
