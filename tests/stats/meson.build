test_programs += {'statistics': files('test_statistics.c')}
