ui_sources += files(
  'check.c',
  'check_blueprint.c',
  'export.c',
  'generate.c',
  'import.c',
  'link.c',
  'preview.c',
  'retire.c',
  'show.c',
  'table.c',
)
