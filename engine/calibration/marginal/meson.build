engine_sources += files(
  'adaptive.c',
  'climb.c',
  'em.c',
  'factors.c',
  'forms.c',
  'grid.c',
  'grid_errors.c',
  'groups.c',
  'identify.c',
  'information.c',
  'marginal.c',
  'placement.c',
  'population.c',
  'rotation.c',
  'rules.c',
  'start.c',
)
vector_sources += files(
  'adaptive_kernels.c',
  'grid_kernels.c',
)
