engine_sources += files(
  'item_fit.c',
  'linking.c',
  'posteriors.c',
  'sharpness.c',
  'shifts.c',
  'significance.c',
)
