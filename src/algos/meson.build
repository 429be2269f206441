sources += files(
  'algorithm.c',
  'progress.c',
  'task_policy.c',
  'learn/off_policy.c',
  'learn/off_policy_critics.c',
  'learn/sac.c',
  'learn/td3.c',
)
subdir('evolve')
subdir('learn')
