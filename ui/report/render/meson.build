ui_sources += files(
  'canvas.c',
  'canvas_chart.c',
  'canvas_marks.c',
  'data.c',
  'format.c',
  'html.c',
  'plot.c',
  'svg.c',
  'svg_grid.c',
  'svg_marks.c',
  'terminal.c',
  'terminal_table.c',
)
