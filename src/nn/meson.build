sources += files(
  'blas.c',
  'dense_blas.c',
  'descent.c',
  'initialize.c',
  'network.c',
  'online.c',
  'shape.c',
  'soap.c',
)
float32_lane_sources += files('batch_lanes.c', 'dense_lanes.c', 'descent_lanes.c', 'online_lanes.c')
