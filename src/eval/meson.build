sources += files(
  'episodes.c',
  'evaluate.c',
)
