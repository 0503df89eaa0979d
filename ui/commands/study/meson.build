ui_sources += files(
  'conditions.c',
  'journal.c',
  'recovery_report.c',
  'study_recovery.c',
  'study_textbook.c',
)
