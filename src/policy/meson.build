sources += files(
  'act.c',
  'c_header.c',
  'export.c',
  'history.c',
  'identifier.c',
  'metadata.c',
  'onnx.c',
  'origin.c',
  'policy.c',
  'policy_file.c',
  'population.c',
  'probes.c',
  'safetensors.c',
)
lane_sources += files('population_lanes.c')
