# The Python package. Its lib/ folder holds the compiled parts.
if get_option('wheel')
  python = import('python').find_installation(pure: false)
  package = python.get_install_dir() / 'farrow'
  custom_target(
    input: [farrow, libfarrow, libfarrow_spark, duckdb_extension],
    output: 'lib',
    command: [python, files('farrow/bundle.py'), '@OUTPUT@', '@INPUT@'],
    install: true,
    install_dir: package,
    install_tag: 'python',
  )
else
  # `farrow run -x spark` finds its driver here.
  package = get_option('libdir') / 'farrow' / 'python' / 'farrow'
  foreach name, target : {
    'libfarrow.so': '../../../../libfarrow.so.0',
    'libfarrow_spark.so': '../../../libfarrow_spark.so',
    'farrow.duckdb_extension': '../../../farrow.duckdb_extension',
  }
    install_symlink(name, pointing_to: target, install_dir: package / 'lib')
  endforeach
endif

install_subdir(
  'farrow',
  install_dir: package,
  strip_directory: true,
  exclude_directories: ['__pycache__', 'spark/__pycache__'],
  install_tag: 'python',
)
