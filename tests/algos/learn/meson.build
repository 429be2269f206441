test_programs += {
  'pitfalls': files('test_pitfalls.c', '../../store/studies.c'),
  'updates': files('test_updates.c'),
}
test_extras += {'pitfalls': with_plugins, 'updates': with_plugins}
