ui_commands += ['bank_link', 'study_invariance', 'study_recovery', 'study_sampling']
ui_sources += files(
  'bank_link.c',
  'check_sections.c',
  'gibbs_options.c',
  'journal.c',
  'methods.c',
  'posterior_section.c',
  'recovery_grid.c',
  'recovery_report.c',
  'study_recovery.c',
  'study_textbook.c',
)
