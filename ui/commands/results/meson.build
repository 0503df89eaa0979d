ui_sources += files(
  'alerts.c',
  'answers.c',
  'names.c',
  'people.c',
  'results.c',
  'scores.c',
  'session.c',
)
