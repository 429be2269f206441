peak_loops = []
foreach isa, isa_flags : instruction_sets
  peak_loops += static_library(
    'peak-@0@-f32'.format(isa),
    'peak_lanes.c',
    c_args: isa_flags + ['-DSU_LANE_ISA=' + isa, '-DSU_LANE_BITS=32'],
    include_directories: includes,
    build_by_default: false,
  )
endforeach

# `ninja benchmarks` builds what bench/run needs.
bench_targets = [
  program,
  public_library,
  shared_module(
    'puck',
    '../examples/puck.c',
    name_prefix: '',
    dependencies: cc.find_library('m'),
    include_directories: public_includes,
    build_by_default: false,
  ),
  executable('timed', 'timed.c', include_directories: includes, build_by_default: false),
  executable('library', 'library.c', dependencies: internal, build_by_default: false),
  executable(
    'kernels',
    'kernels.c',
    link_with: peak_loops,
    dependencies: internal,
    build_by_default: false,
  ),
]
alias_target('benchmarks', bench_targets)
