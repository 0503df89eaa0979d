engine_sources += files('item_step.c', 'matrix.c', 'result.c', 'screen.c')
