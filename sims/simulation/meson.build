sims_sources += files(
  'administer.c',
  'groups.c',
  'item_usage.c',
  'job.c',
  'pairing.c',
  'population.c',
  'room.c',
  'run.c',
  'simulees.c',
  'sums.c',
  'trace.c',
  'warnings.c',
)
