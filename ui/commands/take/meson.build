ui_sources += files(
  'labels.c',
  'lines.c',
  'practice.c',
  'screen_gauges.c',
  'screen_pages.c',
  'screen_question.c',
  'sit_json.c',
  'sit_plain.c',
  'sit_screen.c',
  'take.c',
)
