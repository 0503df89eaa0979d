itembank_sources += files(
  'decimal.c',
  'formula.c',
  'markdown.c',
  'moodle.c',
  'moodle_gift.c',
  'moodle_text.c',
  'moodle_xml.c',
  'option_order.c',
  'question.c',
  'questions.c',
  'wording.c',
)
