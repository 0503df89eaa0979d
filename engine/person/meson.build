engine_sources += files('effort.c', 'fit.c')
