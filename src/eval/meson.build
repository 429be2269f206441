sources += files(
  'episodes.c',
  'evaluate.c',
  'trace_codec.c',
  'validator.c',
)
