engine_sources += files(
  'area_limits.c',
  'balance.c',
  'enemies.c',
  'item_sets.c',
  'passages.c',
  'pool.c',
)
