ui_sources += files(
  'answers.c',
  'results.c',
  'session.c',
)
