sims_sources += files('generate.c')
