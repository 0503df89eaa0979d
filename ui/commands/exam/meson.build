ui_sources += files(
  'allow.c',
  'backup.c',
  'close.c',
  'design.c',
  'restore.c',
  'storing.c',
)
