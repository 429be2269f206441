test_dependencies = [
  internal,
  dependency('cmocka'),
  declare_dependency(
    include_directories: include_directories('.'),
    compile_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  ),
]

# Each folder adds to this: a test's name, and its sources.
test_programs = {}
test_link_args = {} # by name, for the few that need any

subdir('config')
subdir('core')
subdir('env')
subdir('export')
subdir('fuzz')
subdir('optimizers')
subdir('policy')
subdir('report')
subdir('store')
subdir('api') # after env, whose plug-ins it loads
subdir('cli')

foreach name, test_sources : test_programs
  test(
    name,
    executable(
      'test-' + name,
      test_sources,
      dependencies: test_dependencies,
      link_args: test_link_args.get(name, []),
    ),
    env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'},
    protocol: 'tap',
    timeout: 300,
  )
endforeach
