itembank_sources += files(
  'ability_file.c',
  'response_codes.c',
  'response_columns.c',
  'response_file.c',
  'response_items.c',
  'response_keys.c',
  'response_long.c',
  'response_wide.c',
)
