sources += files(
  'aggregate.c',
  'diagnostics.c',
  'robustness.c',
  'targets.c',
  'tuning.c',
)
