engine_sources += files('selector.c', 'workspace.c')
subdir('shadow')
