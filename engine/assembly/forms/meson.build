engine_sources += files('job.c', 'model.c', 'problem.c', 'publish.c', 'search.c', 'swaps.c')
