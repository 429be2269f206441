test_programs += {
  'api': files('test_api.c'),
  'api-study': files('test_study.c', '../store/studies.c'),
}

# Skipped where glibc's sources for locales are missing.
test(
  'locale',
  executable(
    'test-locale',
    ['test_locale.c', '../store/studies.c'],
    c_args: [plugin_paths, '-DLOCALES="@0@"'.format(meson.current_build_dir())],
    dependencies: test_dependencies,
  ),
  depends: plugins,
  timeout: 300,
)

test(
  'exported-names',
  find_program('exported_names.sh'),
  args: [public_library, meson.project_source_root()],
)
