engine_sources += files('pool.c')
