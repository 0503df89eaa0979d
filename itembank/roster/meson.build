itembank_sources += files(
  'appeals.c',
  'class_list.c',
  'enrol.c',
  'forget.c',
  'people.c',
  'pins.c',
  'schedule.c',
)
