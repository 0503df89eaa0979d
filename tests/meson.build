cmocka = dependency('cmocka', include_type: 'system')

subdir('frame')
subdir('engine')
subdir('files')
subdir('sims')
subdir('delivery')
subdir('calibration')
subdir('studies')
