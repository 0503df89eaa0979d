engine_sources += files(
  'bank.c',
  'binary.c',
  'graded.c',
  'item.c',
  'partial_credit.c',
)
