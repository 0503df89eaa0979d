engine_sources += files(
  'item_fit.c',
  'person_fit.c',
  'posteriors.c',
  'rapid_guessing.c',
  'shifts.c',
  'significance.c',
)
