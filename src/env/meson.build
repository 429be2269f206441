sources += files('envs.c', 'task.c')
lane_sources += files(
  'acrobot.c',
  'envs_lanes.c',
  'registry_lanes.c',
)
