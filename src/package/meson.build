# What other programs need in order to find the libraries.
meson.override_dependency('zoetrope', zoetrope_dep)
meson.override_dependency('zoetrope', zoetrope_static_dep, static: true)
if jansson.found()
  meson.override_dependency('zoetrope-scene', zoetrope_scene_dep)
  meson.override_dependency('zoetrope-scene', zoetrope_scene_static_dep, static: true)
endif
if not standalone
  subdir_done()
endif

install_subdir(
  meson.project_source_root() / 'include/zoetrope',
  install_dir: get_option('includedir'),
  exclude_files: jansson.found() ? [] : ['scene.h'],
)

# Spelt out, because meson would also list xxHash, which is compiled in.
openmp_flags = openmp.found() ? ['-fopenmp'] : []
pkgconfig = import('pkgconfig')
pkgconfig.generate(
  name: 'zoetrope',
  description: '3D physics with immutable worlds and the same bits on every machine',
  version: meson.project_version(),
  libraries: ['-L${libdir}', '-lzoetrope'],
  libraries_private: ['-lm'] + openmp_flags,
)
if jansson.found()
  pkgconfig.generate(
    name: 'zoetrope-scene',
    description: 'Scene files for Zoetrope',
    version: meson.project_version(),
    libraries: ['-L${libdir}', '-lzoetrope-scene'],
    requires: 'zoetrope',
    libraries_private: '-ljansson',
  )
endif

# A folder outside the prefix is absolute, and then the join leaves the prefix out.
include_dir = get_option('prefix') / get_option('includedir')
if not import('fs').is_absolute(get_option('libdir'))
  up = '.'
  foreach level : get_option('libdir').split('/')
    up = up / '..'
  endforeach
  include_dir = up / get_option('includedir')
endif
foreach name : ['zoetropeConfig.cmake', 'zoetropeConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'HAS_SCENES': jansson.found() ? 1 : 0,
      'INCLUDE_DIR': include_dir,
      'OPENMP_FLAGS': ' '.join(openmp_flags),
      'VERSION': meson.project_version(),
    },
    install_dir: get_option('libdir') / 'cmake/zoetrope',
  )
endforeach
