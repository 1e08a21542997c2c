# The command and the extension share one compilation of these sources. Neither links libduckdb.
cc.has_header('duckdb_extension.h', required: true)

duckdb_sources = []
foreach source : run_command(glob, 'engines/duckdb', check: true).stdout().split()
  if fs.name(source) != 'extension.c'
    duckdb_sources += files(meson.project_source_root() / source)
  endif
endforeach

duckdb_symbols = custom_target(
  input: [duckdb_sources, 'api.h'],
  output: 'duckdb_symbols.inc',
  command: [find_program('list_symbols'), '@INPUT@'],
  capture: true,
)

duckdb_engine = declare_dependency(
  link_with: static_library(
    'duckdb_engine',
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
