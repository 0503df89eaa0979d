engine_sources += files(
  'adaptive.c',
  'bock_aitkin.c',
  'em.c',
  'factors.c',
  'groups.c',
  'identify.c',
  'information.c',
  'louis_errors.c',
  'marginal.c',
  'placement.c',
  'population.c',
  'quadrature.c',
  'quasi_newton.c',
  'rotation.c',
  'shared_steps.c',
  'start.c',
)
vector_sources += files(
  'adaptive_kernels.c',
  'bock_aitkin_kernels.c',
)
