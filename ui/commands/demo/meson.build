ui_sources += files('demo.c')
