sources += files(
  'config.c',
  'config_cell.c',
  'config_effects.c',
  'config_name.c',
  'config_override.c',
  'config_report.c',
  'config_sweep.c',
  'config_task.c',
  'config_worlds.c',
  'config_write.c',
  'halving.c',
  'report_settings.c',
  'shipped.c',
  'tuning.c',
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
