ui_sources += files(
  'chart.c',
  'report.c',
  'rows.c',
  'text.c',
)
