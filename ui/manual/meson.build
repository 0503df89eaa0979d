manual = executable(
  'tailor-manual',
  files('completion.c', 'main.c', 'man.c', 'markdown.c', 'reference.c'),
  dependencies: ui,
)

foreach document, place : {
  'man': [get_option('mandir') / 'man1', 'tailor.1'],
  'bash': [get_option('datadir') / 'bash-completion/completions', 'tailor'],
  'zsh': [get_option('datadir') / 'zsh/site-functions', '_tailor'],
}
  custom_target(
    'manual_' + document,
    output: place[1],
    command: [manual, document, '@OUTPUT@'],
    install: true,
    install_dir: place[0],
  )
endforeach

run_target(
  'reference',
  command: [manual, 'markdown', meson.project_source_root() / 'docs/reference.md'],
)
