engine_sources += files('matrix.c')
