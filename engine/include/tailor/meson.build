version = meson.project_version().split('.')
configure_file(
  input: 'version.h.in',
  output: 'version.h',
  configuration: {
    'VERSION': meson.project_version(),
    'MAJOR': version[0],
    'MINOR': version[1],
    'PATCH': version[2],
  },
  install_dir: get_option('includedir') / 'tailor',
)
configure_file(
  output: 'tailor.h',
  command: [public_interface, 'header'],
  capture: true,
  install_dir: get_option('includedir') / 'tailor',
)
