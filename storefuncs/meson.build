toolkit_sources += files(
  'builders.c',
  'folder.c',
  'functions.c',
  'json_form.c',
  'libsvm_writer.c',
  'part_file.c',
  'pig_schema.c',
  'record_encoding.c',
  'record_writers.c',
  'row_writers.c',
  'storefunc.c',
)
