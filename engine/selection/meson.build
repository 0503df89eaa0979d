engine_sources += files('forms.c', 'selector.c', 'workspace.c')
subdir('shadow')
