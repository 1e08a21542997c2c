unit_tests = [
  'api',
  'arrow',
  'codecs',
  'column',
  'delimited',
  'duckdb',
  'folder',
  'lbfgs',
  'library',
  'libsvm',
  'linear_kernels',
  'link',
  'metrics',
  'number',
  'options',
  'pig_values',
  'pipeline',
  'random',
  'read_ahead',
  'spark_dialect',
  'spool',
  'trees',
  'windows',
]

foreach name : unit_tests
  program = executable(
    'test_' + name,
    'unit' / 'test_' + name + '.c',
    dependencies: [cli_dependencies, cmocka],
  )
  test(name, program, timeout: 120)
endforeach

shared_module('inject', 'faults/inject.c', c_args: '-fvisibility=default', dependencies: dependency('dl'))
