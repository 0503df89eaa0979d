ui_commands += ['bank_check', 'simulate', 'tune']
ui_sources += files(
  'charts.c',
  'check.c',
  'comparison.c',
  'examinees.c',
  'explorer.c',
  'records.c',
  'simulate.c',
  'summary.c',
  'trace.c',
  'tune.c',
  'tuning.c',
  'usage.c',
  'warnings.c',
)
