test_programs += {
  'config': files('test_config.c'),
  'config-properties': files('test_properties.c'),
  'sweep': files('test_sweep.c'),
  'yaml': files('test_yaml.c'),
}
