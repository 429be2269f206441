# What the algorithms share.
sources += files(
  'algorithm.c',
  'episodes.c',
  'evolution.c',
  'learning.c',
  'minibatch.c',
  'progress.c',
  'ranking.c',
  'replay.c',
  'rollout.c',
  'task_policy.c',
)

# Learners.
sources += files(
  'actor_critic.c',
  'dqn.c',
  'ppo.c',
)

# Optimisers.
sources += files(
  'cma_es.c',
  'de.c',
  'es.c',
  'ga.c',
  'openai_es.c',
  'pso.c',
)
