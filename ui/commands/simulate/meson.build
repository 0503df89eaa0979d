ui_sources += files(
  'blueprint.c',
  'charts.c',
  'comparison.c',
  'examinees.c',
  'records.c',
  'simulate.c',
  'summary.c',
  'trace.c',
  'usage.c',
)
