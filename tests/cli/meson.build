gauges = []
gauge_paths = []
foreach name, flags : {'gauge': [], 'gauge_bonus': '-DBONUS=1', 'gauge_wide': '-DWIDE'}
  gauges += shared_module(
    name,
    'gauge.c',
    c_args: flags,
    name_prefix: '',
    include_directories: public_includes,
    dependencies: cc.find_library('m'),
  )
  gauge_paths += '-D@0@_PLUGIN="@1@"'.format(name.to_upper(), gauges[-1].full_path())
endforeach

# The tests start the program through a shell, which knows no emulator.
if not meson.is_cross_build()
  foreach name, source : {'commands': 'test_commands.c', 'eval-command': 'test_eval.c'}
    test_programs += {name: files(source, '../store/studies.c')}
    test_extras += {
      name: {
        'c_args': plugin_paths + gauge_paths + ['-DPROGRAM="@0@"'.format(program.full_path())],
        'depends': [program, plugins, gauges],
      },
    }
  endforeach
endif
