# language.c says why every catalogue is under the locale C.
msgfmt = find_program('msgfmt')
foreach language : ['es', 'zh']
  ui_sources += custom_target(
    input: '../..' / language + '.po',
    output: language + '.mo',
    command: [msgfmt, '--check-format', '--output-file', '@OUTPUT@', '@INPUT@'],
    install: true,
    install_dir: translations / 'C/LC_MESSAGES',
  )
endforeach
