test_programs += {
  'evolution': files('test_evolution.c'),
  'optimizers': files('test_optimizers.c'),
  'optimizer-references': files('test_references.c'),
}
test_link_args += {'evolution': ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc']}
