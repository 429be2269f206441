sources += files(
  'cluster.c',
  'conclusion.c',
  'cost.c',
  'launcher.c',
  'pack.c',
  'runner.c',
  'schedule.c',
  'trainer.c',
  'validation.c',
  'validation_plan.c',
)
mpi_sources = files('transport_mpi.c')
