test_programs += {
  'optimizers': files('test_optimizers.c'),
  'optimizer-references': files('test_references.c'),
}
