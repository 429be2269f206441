sources += files('batch.c', 'process.c', 'type.c')

# The worker's modules as one C string, in the order in which it loads them.
fs = import('fs')
modules = ''
foreach name : ['start', 'spaces', 'fingerprint', 'batches', 'sources', 'description', 'worker']
  text = fs.read('../../../python/swingup/bridge' / name + '.py')
  text = text.replace('\\', '\\\\').replace('"', '\\"').replace('?', '\\?').replace('\n', '\\n"\n"')
  modules += '"@0@\\0"\n"'.format(name) + text + '\\0"\n'
endforeach
configure_file(input: 'modules.h.in', output: 'modules.h', configuration: {'MODULES': modules})
