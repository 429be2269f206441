test_programs += {
  'evolution': files('test_evolution.c'),
  'optimizers': files('test_optimizers.c'),
}
test_link_args += {'evolution': ['-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc']}
