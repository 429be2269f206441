test_programs += {
  'policy-file': files('test_policy_file.c'),
}
