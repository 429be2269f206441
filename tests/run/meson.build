foreach name : ['clock', 'failures', 'kills', 'schedule', 'search', 'threads', 'validation']
  test_programs += {name: files('test_' + name + '.c', '../store/studies.c')}
endforeach

brittle = shared_module(
  'brittle',
  'brittle.c',
  name_prefix: '',
  include_directories: public_includes,
  dependencies: cc.find_library('m'),
)
with_brittle = {'c_args': '-DBRITTLE_PLUGIN="@0@"'.format(brittle.full_path()), 'depends': brittle}
test_extras += {
  'clock': {'link_args': '-Wl,--wrap=clock_gettime,--wrap=su_validate'},
  'failures': with_brittle,
  'kills': {'suite': 'long'},
  'validation': with_brittle,
}

mpirun = find_program('mpirun', required: false)
if mpi.found() and mpirun.found() and not meson.is_cross_build()
  if run_command(mpirun, '--version', check: false).stdout().contains('Open MPI')
    paths = [
      '-DMPIRUN="@0@"'.format(mpirun.full_path()),
      '-DPROGRAM="@0@"'.format(program.full_path()),
    ]
    test_programs += {'mpi': files('test_mpi.c', '../store/studies.c')}
    test_extras += {'mpi': {'c_args': paths, 'depends': [program, mpi_module], 'suite': 'long'}}
  endif
endif
