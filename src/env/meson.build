sources += files(
  'conditions.c',
  'envs.c',
  'library.c',
  'playback.c',
  'plugin.c',
  'plugin_check.c',
  'plugin_stepper.c',
  'tallies.c',
  'task.c',
)
lane_sources += files(
  'acrobot.c',
  'cartpole.c',
  'conditions_lanes.c',
  'envs_lanes.c',
  'mountain_car.c',
  'pendulum.c',
  'registry_lanes.c',
)
