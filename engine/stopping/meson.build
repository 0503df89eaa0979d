engine_sources += files(
  'classification.c',
  'confidence_interval.c',
  'likelihood_ratio.c',
  'max_items.c',
  'min_gain.c',
  'min_information.c',
  'se_change.c',
  'standard_error.c',
  'stopping.c',
  'theta_change.c',
)
