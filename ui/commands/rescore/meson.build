ui_sources += files('rescore.c')
