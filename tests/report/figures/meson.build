test_programs += {
  'aggregate': files('test_aggregate.c'),
  'report-sections': [files('test_sections.c'), made_up],
}
test_extras += {'aggregate': {'suite': 'long'}}
