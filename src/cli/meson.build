cli_sources = files(
  'command.c',
  'eval.c',
  'export.c',
  'interrupt.c',
  'list.c',
  'main.c',
  'meter.c',
  'report.c',
  'run.c',
  'table.c',
)
