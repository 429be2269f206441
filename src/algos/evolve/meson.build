sources += files(
  'ars.c',
  'cma_es.c',
  'de.c',
  'es.c',
  'evolution.c',
  'ga.c',
  'openai_es.c',
  'pso.c',
  'ranking.c',
  'settings.c',
  'survey.c',
)
