sources += files(
  'arena.c',
  'checksum.c',
  'csv.c',
  'error.c',
  'file.c',
  'isa.c',
  'pool.c',
  'random.c',
  'series.c',
  'settings.c',
  'suggest.c',
  'system.c',
  'text.c',
  'words.c',
)
float32_lane_sources += files('random_lanes.c')
