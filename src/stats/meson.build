sources += files(
  'rank_tests.c',
  'statistics.c',
)
