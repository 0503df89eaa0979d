engine_sources += files(
  'area_rules.c',
  'design.c',
  'exposure_rules.c',
  'list.c',
  'options.c',
  'set_rules.c',
  'settings.c',
  'stopping_rules.c',
  'theta_grid.c',
)
