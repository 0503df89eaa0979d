unit_tests += [
  'engine/test_content',
  'engine/test_estimation',
  'engine/test_item',
  'engine/test_kernels',
  'engine/test_selection',
  'engine/test_stopping',
  'engine/test_traits',
]
