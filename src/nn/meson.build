sources += files(
  'blas.c',
  'policy.c',
  'population.c',
  'shape.c',
)
lane_sources += files('population_lanes.c')
