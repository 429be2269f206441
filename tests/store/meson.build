foreach name : ['folder', 'results', 'resume']
  test_programs += {name: files('test_' + name + '.c', 'studies.c')}
endforeach
test_extras += {'resume': with_plugins}
