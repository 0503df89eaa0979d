engine_sources += files('delivery.c', 'objective.c', 'repair.c', 'shadow.c', 'state.c')
