project(
  'zoetrope',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
public_include = include_directories('include')

# A project that includes this one gets the library alone, unless it asks for scenes.
# So does the Python package, which has the library inside it and installs nothing else.
standalone = not meson.is_subproject() and not get_option('python')
jansson = dependency('jansson', required: get_option('scenes').disable_auto_if(not standalone))

subdir('src')
if get_option('python')
  subdir('src/python')
endif
if standalone
  subdir('examples')
endif
if standalone and get_option('tests')
  subdir('tests')
endif
if standalone and get_option('benchmarks')
  assert(jansson.found(), 'The benchmarks need the scene library')
  subdir('bench')
endif
