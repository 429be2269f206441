sources += files(
  '../scaling.c',
  'actor_critic.c',
  'dqn.c',
  'learning.c',
  'minibatch.c',
  'ppo.c',
  'ppo_settings.c',
  'replay.c',
  'rollout.c',
  'tally.c',
)
