itembank_sources += files(
  'administer.c',
  'course.c',
  'exposure.c',
  'marking.c',
  'outcome.c',
  'prompt.c',
  'rescore.c',
  'sessions.c',
  'sitting.c',
  'verify.c',
)
