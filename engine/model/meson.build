engine_sources += files(
  'answer.c',
  'bank.c',
  'binary.c',
  'graded.c',
  'item.c',
  'nominal.c',
  'partial_credit.c',
  'responses.c',
  'uncertainty.c',
)
