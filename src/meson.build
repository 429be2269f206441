sources = []
# Compiled once for each instruction set: in both precisions, or in float32 alone.
lane_sources = []
float32_lane_sources = []

subdir('core')
subdir('env')
subdir('env/python')
subdir('nn')
subdir('policy')
subdir('eval')
subdir('algos')
subdir('config')
subdir('store')
subdir('run')
subdir('stats')
subdir('plot')
subdir('report')
subdir('cli')
subdir('api')

instruction_sets = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512f', '-mavx512dq', '-mavx512vl', '-mfma', '-mprefer-vector-width=512'],
  }
endif

# GCC would otherwise gather each chain of operations, which the sources interleave on purpose.
keep_order = cc.get_supported_arguments('-fno-tree-ter')

lane_libraries = []
foreach isa, isa_flags : instruction_sets
  foreach bits, own_sources : {'32': float32_lane_sources, '64': []}
    lane_libraries += static_library(
      'lanes-@0@-f@1@'.format(isa, bits),
      lane_sources + own_sources,
      c_args: isa_flags + keep_order + ['-DSU_LANE_ISA=' + isa, '-DSU_LANE_BITS=' + bits],
      include_directories: includes,
      gnu_symbol_visibility: 'hidden',
    )
  endforeach
endforeach

# Everything, with its private names, for the program, the tests and the benchmarks. It is also the
# static library that is installed.
internal_library = static_library(
  'swingup',
  sources,
  link_whole: lane_libraries,
  dependencies: dependencies,
  include_directories: includes,
  gnu_symbol_visibility: 'hidden',
  install: true,
)
internal = declare_dependency(
  link_with: internal_library,
  dependencies: dependencies,
  include_directories: includes,
)

# Exports only what include/swingup declares.
public_library = shared_library(
  'swingup',
  objects: internal_library.extract_all_objects(recursive: false),
  link_whole: lane_libraries,
  dependencies: dependencies,
  link_args: cc.first_supported_link_argument('-Wl,--gc-sections', '-Wl,-dead_strip'),
  version: meson.project_version(),
  soversion: '0.2', # public structs may grow in each release before 1.0
  install: true,
)
swingup_dep = declare_dependency(
  link_with: get_option('default_library') == 'static' ? internal_library : public_library,
  include_directories: public_includes,
)
meson.override_dependency('swingup', swingup_dep)

install_subdir('../include/swingup', install_dir: get_option('includedir'))
import('pkgconfig').generate(
  public_library,
  libraries_private: dependencies,
  description: 'Train and compare reinforcement-learning and evolutionary controllers',
)
