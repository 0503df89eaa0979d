unit_tests += ['studies/test_bins', 'studies/test_kernels']
python_tests += [
  'studies/test_checks',
  'studies/test_gibbs',
  'studies/test_joint',
  'studies/test_link',
  'studies/test_study',
]
slow_python_tests += ['studies/test_coverage']
