ui_sources += files('verify.c')
