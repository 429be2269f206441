# The package holds its own library and command. Neither links to Python, so both go where a wheel
# keeps what depends on the platform alone.
python = import('python').find_installation(pure: false)
package = python.get_install_dir() / 'swingup'

python.install_sources('swingup_command.py')
install_subdir(
  'swingup',
  install_dir: python.get_install_dir(),
  install_tag: 'python-runtime',
  exclude_directories: ['__pycache__', 'bridge/__pycache__'],
)
shared_module(
  'native',
  name_prefix: '',
  name_suffix: 'so',
  objects: internal_library.extract_all_objects(recursive: false),
  link_whole: lane_libraries,
  dependencies: dependencies,
  install: true,
  install_dir: package,
  install_tag: 'python-runtime',
)
