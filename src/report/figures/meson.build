sources += files(
  'bands.c',
  'cast.c',
  'episodes.c',
  'learning.c',
  'scores.c',
)
