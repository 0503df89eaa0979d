ui_commands += ['calibrate']
ui_sources += files(
  'anchors.c',
  'bank.c',
  'calibrate.c',
  'items.c',
  'job.c',
  'pattern.c',
  'pictures.c',
  'priors.c',
  'summary.c',
)
