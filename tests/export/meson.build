test(
  'c-header',
  executable(
    'test-c-header',
    'test_c_header.c',
    c_args: [
      '-DCOMPILER="@0@"'.format(' '.join(cc.cmd_array())),
      '-DSCRATCH="@0@"'.format(meson.current_build_dir()),
    ],
    dependencies: test_dependencies,
  ),
  env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'},
  protocol: 'tap',
  timeout: 300,
)
