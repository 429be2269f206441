foreach name : ['kills', 'schedule', 'threads']
  test_programs += {name: files('test_' + name + '.c', '../store/studies.c')}
endforeach
test_extras += {'kills': {'suite': 'long'}}

mpirun = find_program('mpirun', required: false)
if mpi.found() and mpirun.found() and not meson.is_cross_build()
  if run_command(mpirun, '--version', check: false).stdout().contains('Open MPI')
    paths = [
      '-DMPIRUN="@0@"'.format(mpirun.full_path()),
      '-DPROGRAM="@0@"'.format(program.full_path()),
    ]
    test_programs += {'mpi': files('test_mpi.c', '../store/studies.c')}
    test_extras += {'mpi': {'c_args': paths, 'depends': [program, mpi_module]}}
  endif
endif
