sims_sources += files('pilot.c')
