itembank_sources += files(
  'moodle.c',
  'moodle_gift.c',
  'moodle_text.c',
  'moodle_xml.c',
  'question.c',
  'questions.c',
)
