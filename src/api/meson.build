sources += files(
  'network.c',
  'optimizer.c',
  'policy.c',
  'python.c',
  'results.c',
  'simulator.c',
  'study.c',
  'tester.c',
)
lane_sources += files('rows_lanes.c')
