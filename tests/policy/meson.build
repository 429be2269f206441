test_programs += {
  'c-header': files('test_c_header.c'),
  'policy-file': files('test_policy_file.c'),
}
test_extras += {
  'c-header': {
    'c_args': [
      '-DCOMPILER="@0@"'.format(' '.join(cc.cmd_array())),
      '-DSCRATCH="@0@"'.format(meson.current_build_dir()),
    ],
  },
}
