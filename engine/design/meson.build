engine_sources += files(
  'content_rules.c',
  'design.c',
  'exposure_rules.c',
  'list.c',
  'options.c',
  'settings.c',
  'stopping_rules.c',
  'theta_grid.c',
)
