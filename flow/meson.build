# SQLite is loaded on demand, since some builds of it bring in ICU, which slows every start.
flow_dependencies = [
  duckdb_engine,
  dependency('sqlite3').partial_dependency(compile_args: true, includes: true),
  dependency('yaml-0.1'),
]

cli_dependencies += declare_dependency(
  link_with: static_library(
    'flow',
    files(run_command(glob, 'flow', check: true).stdout().replace('flow/', '').split()),
    dependencies: flow_dependencies,
  ),
  dependencies: flow_dependencies,
)
