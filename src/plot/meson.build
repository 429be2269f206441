sources += files(
  'plot.c',
)
