ui_sources = []
ui_libraries = [itembank, sims, jansson, ncurses]
# Each NAME here is a descriptor, command_NAME: see frame/command.h.
ui_commands = []

subdir('frame')
subdir('demo')
subdir('banks')
subdir('scoring')
subdir('design')
subdir('delivery')
subdir('calibration')
subdir('studies')

ui_sources += configure_file(
  input: 'frame/commands.c.in',
  output: 'commands.c',
  configuration: {
    'DECLARATIONS': 'extern const ui_command command_' + ', command_'.join(ui_commands) + ';',
    'ADDRESSES': '&command_' + ', &command_'.join(ui_commands) + ',',
  },
)

version_define = '-DTAILOR_VERSION="@0@"'.format(meson.project_version())
ui = declare_dependency(
  link_with: static_library(
    'ui',
    ui_sources,
    c_args: version_define,
    dependencies: ui_libraries,
  ),
  dependencies: ui_libraries,
)

subdir('manual')
