ui_sources = []
ui_libraries = [itembank, sims, jansson, ncurses]

subdir('frame')
subdir('design')
subdir('delivery')
subdir('calibration')
subdir('studies')
