test_programs += {
  'random': files('test_random.c'),
}
