# What Spark's Python workers load.
libfarrow_spark = shared_library(
  'farrow_spark',
  files('bridge_functions.c'),
  objects: api_archive.extract_objects('basics.c'),
  dependencies: toolkit,
  install: true,
  install_dir: get_option('libdir') / 'farrow',
)
