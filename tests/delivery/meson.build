unit_tests += ['delivery/test_person']
python_tests += [
  'delivery/test_administer',
  'delivery/test_corrections',
  'delivery/test_faults',
  'delivery/test_screens',
  'delivery/test_ssh',
  'delivery/test_take',
]
slow_python_tests += ['delivery/test_at_scale']
