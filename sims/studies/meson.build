sims_sources += files(
  'paper.c',
  'recovery.c',
  'textbook.c',
)
