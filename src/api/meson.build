sources += files(
  'network.c',
  'optimizer.c',
  'policy.c',
  'python.c',
  'simulator.c',
  'study.c',
)
lane_sources += files('rows_lanes.c')
