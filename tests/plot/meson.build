test_programs += {'plot': files('test_plot.c')}
