python_tests += [
  'sims/exposure/test_exposure',
  'sims/simulation/test_simulate',
  'sims/studies/test_study',
  'sims/synthetic/test_generate',
  'sims/tuning/test_tune',
]
slow_python_tests += ['sims/studies/test_coverage']
