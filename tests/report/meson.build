made_up = files('../store/studies.c', 'made_up.c')
test_programs += {
  'report-calibration': files('test_calibration.c'),
  'report-files': [files('test_files.c'), made_up],
  'report-opening': [files('test_opening.c'), made_up],
  'report-verdict': [files('test_verdict.c'), made_up],
}
test_extras += {'report-calibration': {'suite': 'long'}, 'report-opening': with_plugins}
subdir('figures')
