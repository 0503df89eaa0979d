unit_tests += [
  'itembank/banks/test_banks',
  'itembank/questions/test_questions',
  'itembank/questions/test_wording',
  'itembank/text/test_fuzz',
  'itembank/text/test_streams',
]
python_tests += [
  'itembank/banks/test_demo_banks',
  'itembank/banks/test_metric',
  'itembank/banks/test_other_programs',
  'itembank/exam/test_administer',
  'itembank/exam/test_corrections',
  'itembank/exam/test_faults',
  'itembank/exam/test_file_safety',
  'itembank/exam/test_kinds',
  'itembank/exam/test_record',
  'itembank/exam/test_reported_scores',
  'itembank/exam/test_room',
  'itembank/exam/test_upgrade',
  'itembank/questions/test_question_files',
  'itembank/responses/test_marking',
  'itembank/text/test_bad_input',
  'itembank/text/test_formats',
  'itembank/text/test_layouts',
  'itembank/text/test_samples',
  'itembank/text/test_workbooks',
]
slow_python_tests += ['itembank/exam/test_at_scale']
