engine_sources += files('selector.c')
