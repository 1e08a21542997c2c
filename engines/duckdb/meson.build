# The command and the extension share one compilation of these sources. Neither links libduckdb.
cc.has_header('duckdb_extension.h', required: true)

duckdb_sources = files(
  'aggregate.c',
  'binding.c',
  'column_guess.c',
  'csv_copy.c',
  'csv_records.c',
  'engine.c',
  'input.c',
  'json_examples.c',
  'library.c',
  'listing.c',
  'loaders.c',
  'loan.c',
  'pairs_run.c',
  'pairs_stage.c',
  'pairs_tables.c',
  'plan_commands.c',
  'plan_host.c',
  'plan_pairs.c',
  'plan_run.c',
  'plan_scan.c',
  'plan_store.c',
  'query.c',
  'register.c',
  'result_text.c',
  'scalar.c',
  'scan.c',
  'script.c',
  'sql_scanner.c',
  'statement.c',
  'table.c',
  'table_csv.c',
  'table_import.c',
  'table_json.c',
  'table_parquet.c',
  'vector_read.c',
  'vector_types.c',
  'vector_write.c',
)

duckdb_symbols = custom_target(
  input: [duckdb_sources, 'api.h'],
  output: 'duckdb_symbols.inc',
  command: [find_program('list_symbols'), '@INPUT@'],
  capture: true,
)

duckdb_engine = declare_dependency(
  link_with: static_library(
    'duckdb_engine',
    direct_sources,
    duckdb_sources,
    duckdb_symbols,
    dependencies: toolkit,
    pic: true,
  ),
  dependencies: toolkit,
)
cli_dependencies += duckdb_engine

duckdb_module = shared_module(
  'farrow_duckdb',
  'extension.c',
  dependencies: duckdb_engine,
  link_args: get_option('b_sanitize') == 'none' ? ['-Wl,--no-undefined'] : [],
)
duckdb_platform = '@0@_@1@'.format(
  host_machine.system(),
  {'x86_64': 'amd64', 'aarch64': 'arm64'}.get(host_machine.cpu_family(), 'unknown'),
)
duckdb_extension = custom_target(
  input: duckdb_module,
  output: 'farrow.duckdb_extension',
  command: [find_program('add_footer'), '@INPUT@', '@OUTPUT@', meson.project_version(), duckdb_platform],
  install: true,
  install_dir: get_option('libdir') / 'farrow',
)

# A target lands in the folder of the file that declares it, and users look for this one at the top.
custom_target(
  output: 'linked',
  command: ['ln', '-sf', 'engines/duckdb/farrow.duckdb_extension', meson.project_build_root()],
  capture: true,
  depends: duckdb_extension,
  build_by_default: true,
)
