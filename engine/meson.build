engine_includes = include_directories('include', '.')
engine_libraries = [maths, gsl, sleef, openmp]

engine_sources = files(
  'design/options.c',
  'design/settings.c',
  'error.c',
  'kernels/isa.c',
  'model/bank.c',
  'model/binary.c',
  'model/graded.c',
  'model/item.c',
  'model/link.c',
  'model/partial_credit.c',
  'random.c',
)
# Compiled once per instruction set: see kernels/isa.h.
vector_sources = []

subdir('calibration')
subdir('fit')
subdir('joint')
subdir('sampling')

instruction_sets = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mavx512bw', '-mfma',
               '-mprefer-vector-width=512'],
  }
endif
vector_libraries = []
foreach isa, flags : instruction_sets
  vector_libraries += static_library(
    'kernels_' + isa,
    vector_sources,
    c_args: flags + ['-DTAILOR_ISA=' + isa, '-ffp-contract=fast'],
    include_directories: engine_includes,
    dependencies: engine_libraries,
  )
endforeach

libtailor = both_libraries(
  'tailor',
  engine_sources,
  link_whole: vector_libraries,
  include_directories: engine_includes,
  dependencies: engine_libraries,
  version: meson.project_version(),
  install: true,
)
install_subdir('include/tailor', install_dir: get_option('includedir'))

engine = declare_dependency(
  link_with: libtailor.get_static_lib(),
  include_directories: include_directories('include'),
  dependencies: engine_libraries,
)
