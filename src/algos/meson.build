sources += files(
  'algorithm.c',
  'progress.c',
  'task_policy.c',
)
subdir('evolve')
subdir('learn')
