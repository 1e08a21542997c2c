flow_sources = files(
  'attempt.c',
  'check.c',
  'check_model.c',
  'check_rows.c',
  'execution.c',
  'execution_record.c',
  'expression.c',
  'graph.c',
  'history.c',
  'job.c',
  'precheck.c',
  'process.c',
  'project.c',
  'project_jobs.c',
  'project_yaml.c',
  'properties.c',
  'properties_file.c',
  'publish.c',
  'runner.c',
  'schedule.c',
  'status.c',
  'status_page.c',
  'status_text.c',
  'waste.c',
  'yaml_file.c',
)

# SQLite is loaded on demand, since some builds of it bring in ICU, which slows every start.
flow_dependencies = [
  duckdb_engine,
  dependency('sqlite3').partial_dependency(compile_args: true, includes: true),
  dependency('yaml-0.1'),
]

cli_dependencies += declare_dependency(
  link_with: static_library(
    'flow',
    flow_sources,
    dependencies: flow_dependencies,
  ),
  dependencies: flow_dependencies,
)
