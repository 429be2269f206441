foreach name : ['files', 'folder', 'migration', 'results', 'resume']
  test_programs += {name: files('test_' + name + '.c', 'studies.c')}
endforeach
test_extras += {
  'migration': {'link_args': '-Wl,--wrap=rename,--wrap=su_journal_append'},
  'resume': with_plugins + {'suite': 'long'},
}
