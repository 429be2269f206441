sources += files(
  'episodes.c',
  'evaluate.c',
  'trace.c',
  'trace_codec.c',
  'validator.c',
)
