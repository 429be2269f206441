# From a config file to a study.
sources += files(
  'yaml.c',
  'yaml_node.c',
  'yaml_write.c',
)

# Training and scoring one pack of runs.
sources += files(
  'evaluate.c',
  'pack.c',
  'run.c',
)

# Scheduling a study, and its results on disk.
sources += files(
)
