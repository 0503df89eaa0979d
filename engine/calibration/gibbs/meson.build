engine_sources += files(
  'augmentation.c',
  'convergence.c',
  'coordinates.c',
  'generator.c',
  'gibbs.c',
  'griddy.c',
  'item_move.c',
  'run.c',
  'scale_moves.c',
)
vector_sources += files(
  'kernels.c',
)
