ui_sources += files(
  'charts.c',
  'comparison.c',
  'examinees.c',
  'records.c',
  'simulate.c',
  'summary.c',
  'trace.c',
  'usage.c',
)
