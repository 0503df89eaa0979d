itembank_sources += files(
  'contents.c',
  'database.c',
  'file.c',
  'marking.c',
  'matrix.c',
  'merge.c',
  'schema.c',
  'versions.c',
)
itembank_libraries += [sqlite]
