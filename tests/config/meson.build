test_programs += {
  'config': files('test_config.c'),
  'config-properties': files('test_properties.c'),
  'config-sections': files('test_sections.c'),
  'config-tuning': files('test_tuning.c'),
  'sweep': files('test_sweep.c'),
  'yaml': files('test_yaml.c'),
}

# Another file whose task has the same name.
puck_again = shared_module(
  'puck_again',
  '../../examples/puck.c',
  name_prefix: '',
  include_directories: public_includes,
  dependencies: cc.find_library('m'),
)
test_extras += {
  'config': with_plugins,
  'config-sections': {
    'c_args': plugin_paths + ['-DPUCK_AGAIN_PLUGIN="@0@"'.format(puck_again.full_path())],
    'depends': [plugins, puck_again],
  },
}
