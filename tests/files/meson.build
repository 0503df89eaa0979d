unit_tests += ['files/test_banks', 'files/test_fuzz', 'files/test_questions', 'files/test_streams']
python_tests += [
  'files/test_bad_input',
  'files/test_demo_banks',
  'files/test_generate',
  'files/test_layouts',
  'files/test_marking',
  'files/test_samples',
]
