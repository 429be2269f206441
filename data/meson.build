install_man('swingup.1')
install_data(
  'swingup.bash',
  rename: 'swingup',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions',
)
