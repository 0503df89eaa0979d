ui_sources += files('watch.c')
