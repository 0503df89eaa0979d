itembank_sources += files(
  'csv.c',
  'dialect.c',
  'hint.c',
  'lazy.c',
  'read_options.c',
  'repeated_ids.c',
  'row.c',
  'source.c',
  'table.c',
  'words.c',
  'xml.c',
  'zip.c',
)
