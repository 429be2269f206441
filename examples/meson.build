# Each is built against the library, as a user would, and run as a test.
example_arguments = {
  'control': files('../tests/policy/version-1.safetensors'),
  'fit': [],
  'optimize': [],
  'step': [],
}

foreach name, arguments : example_arguments
  test(
    'example-' + name,
    executable(name, name + '.c', dependencies: [swingup_dep, cc.find_library('m')]),
    args: arguments,
    timeout: 300,
  )
endforeach

# In a fresh folder each time, or it would find its work already done.
test(
  'example-study',
  find_program('sh'),
  args: [
    '-c', 'rm -rf "$1" && "$0" okada-2023 "$1" runs=1 && test -s "$1/report.md"',
    executable('study', 'study.c', dependencies: swingup_dep),
    meson.current_build_dir() / 'results',
  ],
  timeout: 300,
)

# tests/interop builds and checks hopper.c, which needs MuJoCo.
furuta = shared_module(
  'furuta',
  'furuta.c',
  name_prefix: '',
  include_directories: public_includes,
  dependencies: cc.find_library('m'),
)
