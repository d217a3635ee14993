project(
  'zoetrope',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c17', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
public_include = include_directories('include')

subdir('src')
if get_option('tests')
  subdir('tests')
endif
