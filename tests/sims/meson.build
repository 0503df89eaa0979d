python_tests += ['sims/test_exposure', 'sims/test_simulate', 'sims/test_tune']
