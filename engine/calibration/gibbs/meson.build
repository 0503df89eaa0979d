engine_sources += files(
  'augmentation.c',
  'coordinates.c',
  'diagnostics.c',
  'generator.c',
  'gibbs.c',
  'grid.c',
  'item_move.c',
  'run.c',
  'scale_moves.c',
)
vector_sources += files('kernels.c')
