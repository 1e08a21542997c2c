# What `farrow run -x spark` is made of.
cli_dependencies += declare_dependency(
  link_with: static_library(
    'spark_engine',
    files('channel.c', 'dialect.c', 'engine.c', 'plan_json.c'),
    c_args: '-DFARROW_LIBDIR="@0@"'.format(get_option('libdir')),
    dependencies: toolkit,
  ),
)

# What Spark's Python workers load.
libfarrow_spark = shared_library(
  'farrow_spark',
  files('bridge_functions.c', 'bridge_pairs.c', 'bridge_load.c', 'bridge_store.c'),
  objects: api_archive.extract_objects('basics.c'),
  dependencies: toolkit,
  install: true,
  install_dir: get_option('libdir') / 'farrow',
)
