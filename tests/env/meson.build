test_programs += {
  'conditions': files('test_conditions.c'),
  'gymnasium': files('test_gymnasium.c'),
  'lane-math': files('test_lane_math.c'),
  'physics': files('test_physics.c'),
  'plugin': files('test_plugin.c'),
  'plugin-training': files('test_plugin_training.c'),
  'reference-scores': files('test_reference_scores.c'),
  'same-bits': files('test_same_bits.c'),
  'simulators': files('test_simulators.c'),
  'tasks': files('test_tasks.c'),
}

plugins = []
plugin_paths = []
foreach name, recipe : {
  'puck': [files('../../examples/puck.c'), []],
  'crane': [files('../../examples/crane.c'), []],
  'tank': [files('../../examples/tank.c'), []],
  'dial': [files('dial.c'), []],
  'dial_future': [files('dial.c'), '-DDIAL_ABI=99'],
  'dial_unnamed': [files('dial.c'), '-Dsu_plugin_task=another_name'],
  'rig': [files('rig.c'), []],
  'rig_saves': [files('rig.c'), '-DSAVES'],
  'valve': [files('valve.c'), []],
  'wide': [files('wide.c'), []],
  'widest': [files('wide.c'), '-DWIDEST'],
  'spy': [files('../algos/learn/spy.c'), []],
}
  plugins += shared_module(
    name,
    recipe[0],
    c_args: recipe[1],
    name_prefix: '',
    include_directories: [public_includes, include_directories('..')],
    dependencies: cc.find_library('m'),
  )
  plugin_paths += '-D@0@_PLUGIN="@1@"'.format(name.to_upper(), plugins[-1].full_path())
endforeach
with_plugins = {'c_args': plugin_paths, 'depends': plugins}

math_probes = []
foreach isa, isa_flags : instruction_sets
  foreach bits : ['32', '64']
    math_probes += static_library(
      'math-probe-@0@-f@1@'.format(isa, bits),
      'math_probe_lanes.c',
      c_args: isa_flags + ['-DSU_LANE_ISA=' + isa, '-DSU_LANE_BITS=' + bits],
      include_directories: [includes, include_directories('..')],
    )
  endforeach
endforeach

test_extras += {
  'conditions': with_plugins,
  'lane-math': {'link_with': math_probes},
  'plugin': with_plugins,
  'plugin-training': with_plugins + {'suite': 'long'},
  'reference-scores': with_plugins,
  'same-bits': with_plugins,
  'simulators': with_plugins,
}
