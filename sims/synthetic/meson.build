sims_sources += files(
  'distribution.c',
  'generate.c',
  'pilot.c',
)
