test_programs += {
  'repeats': files('test_repeats.c'),
  'scores': files('test_scores.c'),
}
test_extras += {
  'repeats': {'link_args': '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'},
  'scores': {'suite': 'long'},
}

subdir('evolve')
subdir('learn')
subdir('off_policy')
