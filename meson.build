project(
  'tailor',
  'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=release'],
)

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  '-D_DEFAULT_SOURCE',
  '-fno-math-errno',
  '-fno-semantic-interposition',
  compiler.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
  ),
  language: 'c',
)

maths = compiler.find_library('m')
# The minimum versions are those of Ubuntu 22.04.
openmp = dependency('openmp')
gsl = dependency('gsl', version: '>=2.7', include_type: 'system')
sleef = dependency('sleef', version: '>=3.5', include_type: 'system')
glpk = compiler.find_library('glpk', has_headers: 'glpk.h')
compiler.has_header('Random123/threefry.h', required: true)
glib = dependency('glib-2.0', version: '>=2.72', include_type: 'system')
jansson = dependency('jansson', version: '>=2.13', include_type: 'system')
sqlite = dependency('sqlite3', version: '>=3.37', include_type: 'system')
readstat = compiler.find_library('readstat', has_headers: 'readstat.h')
sodium = dependency('libsodium', version: '>=1.0.18', include_type: 'system')
cmark = dependency('libcmark-gfm', version: '>=0.29', include_type: 'system')
# Only their headers: itembank/text/lazy.c loads them when a file needs them.
loaded_on_demand = [compiler.find_library('dl', required: false)]
foreach name, version : {'libarchive': '>=3.6', 'libxml-2.0': '>=2.9.13'}
  found = dependency(name, version: version, include_type: 'system')
  loaded_on_demand += found.partial_dependency(compile_args: true, includes: true)
endforeach
# Only its libraries: its compiler flags would lower _XOPEN_SOURCE.
ncurses = dependency('ncursesw', version: '>=6.3').partial_dependency(link_args: true, links: true)

# Outside the engine, headers are named from here: "itembank/text/table.h".
project_root = include_directories('.')
public_interface = find_program('engine/interface.sh')
fs = import('fs')

# Each layer is built seeing only the public headers of those below it.
subdir('engine')
subdir('itembank')
subdir('sims')

# Together they are the installed library.
exports = custom_target(
  'exports',
  output: 'exports.map',
  command: [public_interface, 'exports'],
  depends: [engine_library, itembank_library, sims_library],
  capture: true,
)
libtailor = both_libraries(
  'tailor',
  link_whole: [engine_library, itembank_library, sims_library],
  dependencies: [engine_libraries, glib, cmark, readstat, sodium, loaded_on_demand, sqlite],
  link_args: ['-Wl,--version-script=' + exports.full_path(), '-Wl,--gc-sections'],
  link_depends: exports,
  # Of the binary interface: its first number rises when a public struct's layout changes.
  version: '1.0.0',
  install: true,
)
foreach layer : ['engine', 'itembank', 'sims']
  if fs.is_dir(layer / 'include')
    install_subdir(
      layer / 'include/tailor',
      install_dir: get_option('includedir'),
      exclude_files: ['meson.build', 'version.h.in'],
    )
  endif
endforeach
import('pkgconfig').generate(
  name: 'tailor',
  description: 'Computerized adaptive testing',
  libraries: ['-L${libdir}', '-ltailor', '-lm'],
  libraries_private: ['-fopenmp', '-lglpk', '-lreadstat'],
  requires_private: ['glib-2.0', 'gsl', 'libcmark-gfm', 'libsodium', 'sleef', 'sqlite3'],
)

subdir('ui')
program = executable('tailor', 'ui/cli/main.c', dependencies: ui, install: true)
install_data('itembank/banks/demo.csv', 'itembank/banks/worry.csv')
install_subdir('docs', install_dir: get_option('datadir') / 'doc/tailor', strip_directory: true)
subdir('tests')
