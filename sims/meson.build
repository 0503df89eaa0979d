sims_sources = files(
  'check.c',
  'gates.c',
  'simulation/groups.c',
  'simulation/pairing.c',
  'simulation/population.c',
  'simulation/run.c',
  'simulation/sums.c',
  'simulation/trace.c',
  'simulation/usage.c',
  'simulation/walk.c',
  'tuning/goals.c',
  'tuning/prices.c',
  'tuning/rule.c',
  'tuning/search.c',
  'tuning/sweep.c',
  'tuning/tune.c',
)

subdir('generate')
subdir('pilot')
subdir('studies')

sims = declare_dependency(
  link_with: static_library(
    'sims',
    sims_sources,
    include_directories: project_root,
    dependencies: [engine, glib],
  ),
  include_directories: project_root,
  dependencies: [engine, glib],
)
