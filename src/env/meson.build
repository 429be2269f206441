sources += files('envs.c', 'plugin.c', 'plugin_check.c', 'task.c')
lane_sources += files(
  'acrobot.c',
  'cartpole.c',
  'envs_lanes.c',
  'mountain_car.c',
  'pendulum.c',
  'plugin_lanes.c',
  'registry_lanes.c',
)
