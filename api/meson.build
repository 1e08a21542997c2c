# libfarrow, shared and static. Both offer only what include/farrow.h declares.
api_archive = static_library(
  'api',
  files('basics.c', 'batch.c', 'explain.c', 'libsvm.c', 'model.c', 'predict.c', 'scorer.c', 'train.c'),
  dependencies: toolkit,
  pic: true,
)

libfarrow = shared_library(
  'farrow',
  link_whole: api_archive,
  dependencies: toolkit,
  version: meson.project_version(),
  install: true,
)

custom_target(
  input: [api_archive, toolkit_archive],
  output: 'libfarrow.a',
  command: [find_program('archive'), '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: get_option('libdir'),
  install_tag: 'devel',
)

install_headers(meson.project_source_root() / 'include' / 'farrow.h')

import('pkgconfig').generate(
  name: 'farrow',
  description: 'Machine learning inside data pipelines',
  libraries: ['-L${libdir}', '-lfarrow'],
  libraries_private: libraries,
)

cli_dependencies += declare_dependency(link_with: api_archive) # for the unit tests

if cmocka.found()
  executable('client', '../tests/interfaces/client.c', link_with: libfarrow, include_directories: root)
endif
