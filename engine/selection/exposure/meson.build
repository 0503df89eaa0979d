engine_sources += files('exposure.c')
