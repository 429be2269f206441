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
  'checkpoint.c',
  'checksum.c',
  'cluster.c',
  'draft.c',
  'flusher.c',
  'folder.c',
  'journal.c',
  'launcher.c',
  'manifest.c',
  'platform.c',
  'record.c',
  'results.c',
  'resume.c',
  'runner.c',
  'schedule.c',
  'store.c',
  'tables.c',
  'trainer.c',
)
mpi_sources = files('transport_mpi.c')
