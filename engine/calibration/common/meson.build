engine_sources += files(
  'arena.c',
  'item_step.c',
  'patterns.c',
  'result.c',
  'review.c',
  'screen.c',
)
