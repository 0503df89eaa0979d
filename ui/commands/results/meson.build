ui_sources += files(
  'alerts.c',
  'answers.c',
  'people.c',
  'results.c',
  'session.c',
)
