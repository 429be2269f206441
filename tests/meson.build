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
# By name, for the tests that need them: c_args, link_args, link_with, depends and suite.
test_extras = {}

subdir('env') # first, since others load its plug-ins
subdir('algos')
subdir('api')
subdir('cli')
subdir('config')
subdir('core')
subdir('eval')
subdir('fuzz')
subdir('nn')
subdir('plot')
subdir('policy')
subdir('report')
subdir('run')
subdir('stats')
subdir('store')

foreach name, test_sources : test_programs
  extras = test_extras.get(name, {})
  test(
    name,
    executable(
      'test-' + name,
      test_sources,
      dependencies: test_dependencies,
      c_args: extras.get('c_args', []),
      link_args: extras.get('link_args', []),
      link_with: extras.get('link_with', []),
    ),
    depends: extras.get('depends', []),
    suite: extras.get('suite', []),
    priority: extras.has_key('suite') ? 1 : 0, # the longest start first
    env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'},
    protocol: 'tap',
    timeout: 600,
  )
endforeach
