sources += files(
  'blas.c',
  'dense_blas.c',
  'descent.c',
  'initialize.c',
  'network.c',
  'online.c',
  'policy.c',
  'policy_file.c',
  'population.c',
  'safetensors.c',
  'shape.c',
  'soap.c',
)
lane_sources += files('population_lanes.c')
float32_lane_sources += files('batch_lanes.c', 'dense_lanes.c', 'online_lanes.c')
