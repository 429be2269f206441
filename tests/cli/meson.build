# The tests start the program through a shell, which knows no emulator.
if not meson.is_cross_build()
  test_programs += {'commands': files('test_commands.c', '../store/studies.c')}
  test_extras += {
    'commands': {
      'c_args': plugin_paths + ['-DPROGRAM="@0@"'.format(program.full_path())],
      'depends': [program, plugins],
    },
  }
endif
