sims_sources += files(
  'generate.c',
  'pilot.c',
)
