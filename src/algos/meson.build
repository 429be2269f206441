# What the algorithms share.
sources += files(
  'algorithm.c',
  'episodes.c',
  'evolution.c',
  'progress.c',
  'ranking.c',
  'task_policy.c',
)

# Learners.
sources += files(
)

# Optimisers.
sources += files(
  'es.c',
)
