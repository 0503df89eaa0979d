ui_sources += files('assemble.c', 'report.c')
