ui_sources += files(
  'journal.c',
  'recovery_grid.c',
  'recovery_report.c',
  'study_recovery.c',
  'study_textbook.c',
)
