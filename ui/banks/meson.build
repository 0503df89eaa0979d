ui_commands += ['bank_generate']
ui_sources += files('generate.c')
