itembank_sources = []
itembank_libraries = [engine, glib, cmark, readstat, sodium, loaded_on_demand]

subdir('banks')
subdir('exam')
subdir('questions')
subdir('reports')
subdir('responses')
subdir('roster')
subdir('session')
subdir('text')

itembank_includes = [project_root, include_directories('include')]
itembank_library = static_library(
  'itembank',
  itembank_sources,
  include_directories: itembank_includes,
  dependencies: itembank_libraries,
)
itembank = declare_dependency(
  link_with: itembank_library,
  include_directories: itembank_includes,
  dependencies: itembank_libraries,
)
