sources += files(
  'aggregate.c',
  'rank_tests.c',
  'statistics.c',
  'survival.c',
)
