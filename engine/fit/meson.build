engine_sources += files('sharpness.c')
