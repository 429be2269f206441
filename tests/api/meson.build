test_programs += {
  'api': files('test_api.c'),
}

test(
  'exported-names',
  find_program('exported_names.sh'),
  args: [public_library, meson.project_source_root()],
)
