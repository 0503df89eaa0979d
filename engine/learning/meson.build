engine_sources += files('faults.c', 'guesses.c', 'job.c')
