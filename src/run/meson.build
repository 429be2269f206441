sources += files(
  'cluster.c',
  'launcher.c',
  'pack.c',
  'runner.c',
  'schedule.c',
  'trainer.c',
)
mpi_sources = files('transport_mpi.c')
