engine_sources += files('program.c', 'solve.c')
