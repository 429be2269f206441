slide = shared_module(
  'slide',
  'evolve/slide.c',
  name_prefix: '',
  include_directories: public_includes,
)
with_slide = {'c_args': '-DSLIDE_PLUGIN="@0@"'.format(slide.full_path()), 'depends': slide}

test_programs += {
  'repeats': files('test_repeats.c'),
  'runs': files('test_runs.c'),
  'scores': files('test_scores.c'),
  'units': files('test_units.c'),
}
test_extras += {
  'repeats': with_slide,
  'runs': with_slide,
  'scores': {'suite': 'long'},
  'units': with_slide + {'suite': 'long'},
}

# Apple's linker cannot wrap a function.
wrapping = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'
if cc.has_link_argument(wrapping)
  test_programs += {'allocations': files('test_allocations.c')}
  test_extras += {'allocations': {'link_args': wrapping}}
endif

subdir('evolve')
subdir('learn')
subdir('off_policy')
