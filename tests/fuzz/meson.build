# Always compiled, so that it cannot rot. tools/fuzz links it, in a build by clang.
fuzz_targets = static_library(
  'fuzz_targets',
  'fuzz.c',
  'loaders.c',
  'programs.c',
  'tables.c',
  dependencies: cli_dependencies,
)

if cc.get_id() == 'clang'
  executable(
    'fuzz',
    link_whole: fuzz_targets,
    link_args: '-fsanitize=fuzzer',
    dependencies: cli_dependencies,
    build_by_default: false,
  )
endif
