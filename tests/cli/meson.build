# The tests start the program through a shell, which knows no emulator.
if not meson.is_cross_build()
  test(
    'commands',
    executable(
      'test-commands',
      ['test_commands.c', '../store/studies.c'],
      c_args: plugin_paths + ['-DPROGRAM="@0@"'.format(program.full_path())],
      dependencies: test_dependencies,
    ),
    depends: [program, plugins],
    env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'},
    protocol: 'tap',
    timeout: 300,
  )
endif
