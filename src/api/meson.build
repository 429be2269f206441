sources += files(
  'network.c',
  'optimizer.c',
  'policy.c',
  'rows.c',
  'simulator.c',
)
