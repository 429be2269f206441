test_programs += {'aggregate': files('test_aggregate.c')}
