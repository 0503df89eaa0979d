ui_sources += files('demo.c')
ui_commands += ['demo']
