engine_sources += files('program.c', 'solve.c')
engine_sources += files('basis.c', 'blocks.c', 'branching.c', 'content_rows.c', 'domain.c', 'pivoting.c', 'simplex.c', 'sparse.c')
subdir('forms')
