engine_sources += files(
  'evidence.c',
  'interval.c',
  'peak.c',
  'posterior.c',
  'profile.c',
  'scorer.c',
  'scores.c',
  'tables.c',
  'traits.c',
  'traits_integral.c',
  'traits_starts.c',
)
