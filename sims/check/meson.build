sims_sources += files('check.c')
