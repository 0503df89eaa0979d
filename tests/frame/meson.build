unit_tests += ['frame/test_chart', 'frame/test_report']
python_tests += [
  'frame/test_command_line',
  'frame/test_manual',
  'frame/test_output',
  'frame/test_score',
]
slow_python_tests += ['frame/test_install']
