unit_tests += ['calibration/test_engine']
python_tests += [
  'calibration/test_factors',
  'calibration/test_groups',
  'calibration/test_guards',
  'calibration/test_loop',
  'calibration/test_one_dimension',
  'calibration/test_reference',
]
