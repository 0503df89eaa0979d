unit_tests += [
  'library/test_arguments',
  'library/test_hosting',
  'library/test_scoring',
  'library/test_simulating',
]
python_tests += ['library/test_interface']
slow_python_tests += ['library/test_install']
