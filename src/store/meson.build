sources += files(
  'checkpoint.c',
  'flusher.c',
  'folder.c',
  'journal.c',
  'manifest.c',
  'platform.c',
  'record.c',
  'results.c',
  'resume.c',
  'run_result.c',
  'store.c',
  'tables.c',
)
