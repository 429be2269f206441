test_programs += {
  'descent': files('test_descent.c'),
  'passes': files('test_passes.c'),
}
