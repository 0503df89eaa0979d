engine_sources += files('logistic.c')
vector_sources += files('binomial.c')
