test_programs += {
  'actor-critic': files('test_actor_critic.c'),
  'bookkeeping': files('test_bookkeeping.c'),
  'learner-defaults': files('test_defaults.c'),
  'pitfalls': files('test_pitfalls.c', '../../store/studies.c'),
  'updates': files('test_updates.c'),
}

aims = []
aim_paths = []
foreach name, flags : {'aim': [], 'wide_aim': '-DWIDE'}
  aims += shared_module(
    name,
    'aim.c',
    c_args: flags,
    name_prefix: '',
    include_directories: public_includes,
  )
  aim_paths += '-D@0@_PLUGIN="@1@"'.format(name.to_upper(), aims[-1].full_path())
endforeach

test_extras += {
  'actor-critic': with_plugins,
  'learner-defaults': {'c_args': aim_paths, 'depends': aims, 'suite': 'long'},
  'pitfalls': with_plugins,
  'updates': with_plugins,
}
