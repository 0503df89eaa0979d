unit_tests += [
  'itembank/test_banks',
  'itembank/test_fuzz',
  'itembank/test_questions',
  'itembank/test_streams',
]
python_tests += [
  'itembank/exam/test_administer',
  'itembank/exam/test_corrections',
  'itembank/exam/test_faults',
  'itembank/exam/test_kinds',
  'itembank/exam/test_reported_scores',
  'itembank/exam/test_file_safety',
  'itembank/exam/test_record',
  'itembank/exam/test_room',
  'itembank/exam/test_upgrade',
  'itembank/test_bad_input',
  'itembank/test_demo_banks',
  'itembank/test_layouts',
  'itembank/test_marking',
  'itembank/test_samples',
]
slow_python_tests += ['itembank/exam/test_at_scale']
