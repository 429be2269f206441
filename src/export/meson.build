sources += files(
  'c_header.c',
  'export.c',
  'onnx.c',
  'probes.c',
)
