foreach name : ['folder', 'kills', 'resume', 'schedule', 'threads']
  test_programs += {name: files('test_' + name + '.c', 'studies.c')}
endforeach
