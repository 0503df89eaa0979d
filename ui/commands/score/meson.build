ui_sources += files(
  'explain.c',
  'score.c',
  'score_rows.c',
)
