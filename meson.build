project(
  'farrow',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.3',
  default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')
fs = import('fs')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DFARROW_VERSION="@0@"'.format(meson.project_version()),
  '-fvisibility=hidden',
  '-ffp-contract=off', # so that vector and portable kernels round alike
  '-fno-math-errno',
  '-Wconversion',
  '-Wno-psabi', # vectors are passed only to functions that are inlined
  '-Wno-sign-conversion',
  '-Wformat=2',
  '-Wno-format-nonliteral',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wvla',
  language: 'c',
)

root = include_directories('.', 'include')

libraries = [
  cc.find_library('bz2'),
  cc.find_library('m'),
  dependency('dl'),
  dependency('jansson'),
  dependency('liblzma'),
  dependency('libpcre2-8'),
  dependency('libutf8proc'),
  dependency('libxxhash').partial_dependency(compile_args: true, includes: true),
  dependency('libzstd'),
  dependency('threads'),
  dependency('zlib'),
]

glob = ['sh', '-c', 'cd "$0"; find "$@" -name "*.c" 2>/dev/null | sort', meson.project_source_root()]
toolkit_sources = files(run_command(glob, 'core', 'features', 'learners', 'loaders', 'storefuncs', 'udf', 'pairs', 'pig', 'datasets', check: true).stdout().split())
cli_sources = files(run_command(glob, 'cli', check: true).stdout().split())
unit_tests = run_command(glob, 'tests/unit', check: true).stdout().split()

# Everything that needs no engine. Each front end links the part that it uses.
toolkit_archive = static_library(
  'toolkit',
  toolkit_sources,
  include_directories: root,
  dependencies: libraries,
  pic: true,
)
toolkit = declare_dependency(
  link_with: toolkit_archive,
  include_directories: root,
  dependencies: libraries,
)

cli_dependencies = [toolkit]
cmocka = dependency('cmocka', required: get_option('tests'))

foreach folder : ['api', 'engines/duckdb', 'engines/spark', 'flow']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

farrow = executable('farrow', cli_sources, dependencies: cli_dependencies, install: true)

foreach folder : ['python', 'packaging', 'examples', 'bench', 'tools', 'tests/fuzz']
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

if cmocka.found()
  shared_module('failing_allocator', 'tests/project/failing_allocator.c', c_args: '-fvisibility=default')
  foreach source : unit_tests
    name = fs.stem(source)
    test(name, executable(name, source, dependencies: [cli_dependencies, cmocka]), timeout: 120)
  endforeach
endif
