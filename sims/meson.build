sims_sources = []

subdir('check')
subdir('exposure')
subdir('simulation')
subdir('studies')
subdir('synthetic')
subdir('tuning')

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
