sources += files(
  'blas.c',
  'policy.c',
  'policy_file.c',
  'population.c',
  'safetensors.c',
  'shape.c',
)
lane_sources += files('population_lanes.c')
