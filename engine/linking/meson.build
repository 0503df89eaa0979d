engine_sources += files('linking.c')
