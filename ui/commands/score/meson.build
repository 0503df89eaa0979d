ui_sources += files(
  'decisions.c',
  'explain.c',
  'score.c',
  'score_rows.c',
)
