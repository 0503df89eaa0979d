itembank_sources += files(
  'backup.c',
  'contents.c',
  'database.c',
  'file.c',
  'form.c',
  'locks.c',
  'matrix.c',
  'merge.c',
  'results.c',
  'room.c',
  'schema.c',
  'upgrade.c',
  'versions.c',
)
itembank_libraries += [sqlite]
