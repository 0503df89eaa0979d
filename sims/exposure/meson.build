sims_sources += files('gates.c')
