ui_sources += files(
  'chart.c',
  'report.c',
  'rows.c',
  'scores.c',
  'text.c',
)
