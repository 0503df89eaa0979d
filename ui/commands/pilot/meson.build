ui_sources += files('pilot.c')
