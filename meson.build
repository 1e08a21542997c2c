project(
  'farrow',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.4',
  default_options: ['c_std=gnu23', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DFARROW_VERSION="@0@"'.format(meson.project_version()),
  '-fvisibility=hidden',
  '-ffp-contract=off', # so that vector and portable kernels round alike
  '-fno-math-errno',
  '-fno-trapping-math', # lets comparisons be vectorised, and changes no result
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
  dependency('libisal'),
  dependency('liblzma'),
  dependency('libpcre2-8'),
  dependency('libutf8proc'),
  dependency('libxxhash').partial_dependency(compile_args: true, includes: true),
  dependency('libzstd'),
  dependency('threads'),
  dependency('zlib'),
]

cmocka = dependency('cmocka', required: get_option('tests'))

toolkit_sources = []
tiered_sources = []
foreach folder : ['core', 'features', 'learners', 'loaders', 'udf', 'storefuncs', 'pairs', 'pig', 'datasets']
  subdir(folder)
endforeach

# See core/tiers.h. These are the instruction sets that core/cpu.c asks the processor for.
tiers = {'portable': []}
if host_machine.cpu_family() == 'x86_64'
  avx2 = ['-mavx2', '-mfma', '-mbmi', '-mbmi2', '-mpopcnt', '-mlzcnt']
  avx512 = ['-mavx512vl', '-mavx512dq', '-mavx512cd', '-mavx512vbmi', '-mavx512vbmi2', '-mavx512bw']
  tiers += {'avx2': avx2, 'avx512': avx2 + avx512}
endif
tiered_objects = []
foreach tier, flags : tiers
  tiered_objects += static_library(
    tier,
    tiered_sources,
    c_args: flags + ['-DFW_TIER=' + tier],
    include_directories: root,
    dependencies: libraries,
    pic: true,
  ).extract_all_objects(recursive: false)
endforeach

# Everything that needs no engine. Each front end links the part that it uses.
toolkit_archive = static_library(
  'toolkit',
  toolkit_sources,
  objects: tiered_objects,
  include_directories: root,
  dependencies: libraries,
  pic: true,
)
toolkit = declare_dependency(
  link_with: toolkit_archive,
  include_directories: root,
  dependencies: libraries,
)

# Each of these adds what the command needs of it.
cli_dependencies = [toolkit]
subdir('api')
subdir('engines/direct')
subdir('engines/duckdb')
subdir('engines/spark')
subdir('flow')

subdir('cli')
farrow = executable('farrow', cli_sources, dependencies: cli_dependencies, install: true)

subdir('python')
subdir('packaging')
subdir('examples')
subdir('bench')
subdir('tools')
subdir('tests/fuzz')

if cmocka.found()
  subdir('tests')
endif
