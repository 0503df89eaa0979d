itembank_sources = []
itembank_libraries = [engine, glib]

subdir('banks')
subdir('exam')
subdir('questions')
subdir('responses')
subdir('session')
subdir('text')

itembank = declare_dependency(
  link_with: static_library(
    'itembank',
    itembank_sources,
    include_directories: project_root,
    dependencies: itembank_libraries,
  ),
  include_directories: project_root,
  dependencies: itembank_libraries,
)
