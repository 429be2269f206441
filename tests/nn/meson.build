test_programs += {
  'blas': files('test_blas.c'),
  'descent': files('test_descent.c'),
  'passes': files('test_passes.c'),
}
