ui_sources += files(
  'allow.c',
  'appeal.c',
  'backup.c',
  'clock.c',
  'close.c',
  'design.c',
  'forget.c',
  'learn.c',
  'restore.c',
  'roster.c',
  'ssh.c',
  'storing.c',
)
