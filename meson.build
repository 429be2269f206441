project(
  'swingup',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')

# Without contraction a sum rounds the same on every instruction set. Nothing here reads errno
# after a maths function, and leaving it alone lets sqrt run in lanes.
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DSU_VERSION="@0@"'.format(meson.project_version()),
  '-ffp-contract=off',
  '-fno-math-errno',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wvla',
  '-Wformat=2',
  '-Wno-format-nonliteral',
  cc.get_supported_arguments('-Wno-format-truncation'), # messages and labels are cut on purpose
  language: 'c',
)

if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

module_folder = get_option('prefix') / get_option('libdir') / 'swingup'
add_project_arguments('-DSU_MODULE_FOLDER="@0@"'.format(module_folder), language: 'c')

# Fedora ships it without a pkg-config file, and with its headers in a folder of their own.
openblas = dependency('openblas', required: false)
if not openblas.found()
  openblas = declare_dependency(
    dependencies: cc.find_library('openblas'),
    compile_args: '-I/usr/include/openblas',
  )
endif

public_includes = include_directories('include')
includes = [public_includes, include_directories('src')]
dependencies = [
  openblas,
  dependency('yaml-0.1'),
  dependency('jansson'),
  dependency('threads'),
  cc.find_library('m'),
]
cc.has_header('xxhash.h', required: true) # used as a header alone

subdir('configs')
subdir('src')
subdir('data')

# The Python package keeps the command in its own folder, with the module beside it.
program_place = {}
module_place = {'install_dir': module_folder}
if get_option('python')
  subdir('python')
  program_place = {'install_dir': package, 'install_tag': 'python-runtime'}
  module_place = program_place
endif

program = executable(
  'swingup',
  cli_sources,
  dependencies: internal,
  install: true,
  kwargs: program_place,
)

# A module, which the program loads only under a launcher.
mpi = dependency('mpi', language: 'c', required: get_option('mpi'), include_type: 'system')
if mpi.found()
  mpi_module = shared_module(
    'swingup-mpi',
    mpi_sources,
    name_prefix: '',
    dependencies: mpi,
    include_directories: includes,
    install: true,
    kwargs: module_place,
  )
endif

if get_option('tests') and not meson.is_subproject()
  subdir('tests')
  subdir('examples')
  subdir('bench')
endif
