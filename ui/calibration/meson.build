ui_commands += ['calibrate', 'pilot']
ui_sources += files(
  'anchors.c',
  'bank.c',
  'calibrate.c',
  'codes.c',
  'items.c',
  'job.c',
  'pattern.c',
  'pictures.c',
  'pilot.c',
  'populations.c',
  'priors.c',
  'summary.c',
)
