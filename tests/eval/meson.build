test_programs += {'evaluate': files('test_evaluate.c')}
test_extras += {'evaluate': {'c_args': gauge_paths, 'depends': gauges}}
