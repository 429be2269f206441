sources += files(
  'axes.c',
  'chart.c',
  'film.c',
  'heat_map.c',
  'plot.c',
  'strips.c',
)
