test_programs += {'critics': files('test_critics.c')}
test_extras += {'critics': with_plugins}
