# `ninja benchmarks` builds what bench/run needs.
bench_targets = [
  program,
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
]
alias_target('benchmarks', bench_targets)
