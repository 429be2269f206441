foreach name : ['folder', 'kills', 'results', 'schedule', 'threads']
  test_programs += {name: files('test_' + name + '.c', 'studies.c')}
endforeach

# These need more than their sources: each has its arguments, and what must be built first.
needy_tests = {'resume': [plugin_paths, plugins]}
mpirun = find_program('mpirun', required: false)
if mpi.found() and mpirun.found() and not meson.is_cross_build()
  if run_command(mpirun, '--version', check: false).stdout().contains('Open MPI')
    paths = [
      '-DMPIRUN="@0@"'.format(mpirun.full_path()),
      '-DPROGRAM="@0@"'.format(program.full_path()),
    ]
    needy_tests += {'mpi': [paths, [program, mpi_module]]}
  endif
endif

foreach name, needs : needy_tests
  test(
    name,
    executable(
      'test-' + name,
      ['test_' + name + '.c', 'studies.c'],
      c_args: needs[0],
      dependencies: test_dependencies,
    ),
    depends: needs[1],
    env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'},
    protocol: 'tap',
    timeout: 300,
  )
endforeach
