itembank_sources += files(
  'administer.c',
  'clock.c',
  'course.c',
  'exposure.c',
  'marking.c',
  'outcome.c',
  'pilots.c',
  'prompt.c',
  'rescore.c',
  'sessions.c',
  'sitting.c',
  'verify.c',
)
