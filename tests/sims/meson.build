python_tests += [
  'sims/studies/test_study',
  'sims/test_exposure',
  'sims/test_generate',
  'sims/test_simulate',
  'sims/test_tune',
]
slow_python_tests += ['sims/studies/test_coverage']
