# From a config file to a study.
sources += files(
  'config.c',
  'config_cell.c',
  'config_override.c',
  'config_sweep.c',
  'config_write.c',
  'report_settings.c',
  'shipped.c',
  'yaml.c',
  'yaml_node.c',
  'yaml_write.c',
)

# Each shipped config as a C string. A question mark is escaped because of trigraphs.
fs = import('fs')
shipped_rows = ''
foreach file : shipped_configs
  text = fs.read('../../configs' / file).replace('\\', '\\\\').replace('"', '\\"')
  text = text.replace('?', '\\?').replace('\n', '\\n"\n"')
  shipped_rows += '{"@0@", "@1@",\n"'.format(fs.stem(file), file) + text + '"},\n'
endforeach
configure_file(
  input: 'shipped_rows.h.in',
  output: 'shipped_rows.h',
  configuration: {'ROWS': shipped_rows},
)

# Training and scoring one pack of runs.
sources += files(
  'evaluate.c',
  'pack.c',
  'run.c',
)

# Scheduling a study, and its results on disk.
sources += files(
  'checkpoint.c',
  'checksum.c',
  'cluster.c',
  'flusher.c',
  'folder.c',
  'journal.c',
  'launcher.c',
  'manifest.c',
  'platform.c',
  'record.c',
  'results.c',
  'resume.c',
  'runner.c',
  'schedule.c',
  'store.c',
  'tables.c',
  'trainer.c',
)
mpi_sources = files('transport_mpi.c')
