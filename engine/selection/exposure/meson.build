engine_sources += files('exposure.c', 'room.c')
