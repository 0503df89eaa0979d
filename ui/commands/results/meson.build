ui_sources += files(
  'alerts.c',
  'answers.c',
  'people.c',
  'results.c',
  'scores.c',
  'session.c',
)
