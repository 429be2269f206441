test_programs += {
  'csv': files('test_csv.c'),
  'random': files('test_random.c'),
  'system': files('test_system.c', '../store/studies.c'),
}
