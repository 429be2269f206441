sources += files(
  'c_header.c',
  'export.c',
  'onnx.c',
  'policy.c',
  'policy_file.c',
  'population.c',
  'probes.c',
  'safetensors.c',
)
lane_sources += files('population_lanes.c')
