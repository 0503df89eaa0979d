engine_sources += files('selector.c', 'workspace.c')
