ui_sources += files('supervision.c', 'watch.c')
