ui_sources += files(
  'class_page.c',
  'examinee_page.c',
  'gradebook.c',
  'headings.c',
  'report.c',
  'technical.c',
  'technical_items.c',
)
