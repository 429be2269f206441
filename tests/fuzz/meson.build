# One line a target: its name, and the source that defines LLVMFuzzerTestOneInput.
fuzz_targets = {
  'config': files('fuzz_config.c'),
  'policy': files('fuzz_policy.c'),
  'results': files('fuzz_results.c'),
}

# Without the option they are still compiled, so that they keep up with the code.
foreach name, fuzz_sources : fuzz_targets
  if get_option('fuzz')
    executable('fuzz-' + name, fuzz_sources, dependencies: internal, link_args: '-fsanitize=fuzzer')
  else
    static_library('fuzz-' + name, fuzz_sources, dependencies: internal)
  endif
endforeach
