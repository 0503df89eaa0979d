itembank_sources += files(
  'cohort.c',
  'item_review.c',
  'missed.c',
  'results.c',
  'topics.c',
  'usage.c',
)
