engine_sources += files('decisions.c', 'domain_score.c', 'scale.c', 'subscores.c', 'sum_table.c')
