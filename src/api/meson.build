sources += files(
  'network.c',
  'optimizer.c',
  'policy.c',
  'simulator.c',
  'study.c',
)
lane_sources += files('rows_lanes.c')
