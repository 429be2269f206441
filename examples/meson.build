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
