engine_sources += files('link_banks.c', 'linking.c', 'screening.c')
