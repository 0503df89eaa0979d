itembank_sources = []
itembank_libraries = [engine, glib]

subdir('files')
subdir('exam')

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
