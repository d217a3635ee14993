# What other programs need in order to find the libraries.
# The first to be given also serves a project that asks for no kind.
foreach static : [static_only, not static_only]
  meson.override_dependency('zoetrope', static ? zoetrope_static_dep : zoetrope_shared_dep, static: static)
  if jansson.found()
    scene_dep = static ? zoetrope_scene_static_dep : zoetrope_scene_shared_dep
    meson.override_dependency('zoetrope-scene', scene_dep, static: static)
  endif
endforeach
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
# With no shared library, what the static one needs is needed by all.
pkgconfig = import('pkgconfig')
pkgconfig.generate(
  name: 'zoetrope',
  description: '3D physics with immutable worlds and the same bits on every machine',
  version: meson.project_version(),
  libraries: ['-L${libdir}', '-lzoetrope'] + (static_only ? ['-lm'] + openmp_flags : []),
  libraries_private: ['-lm'] + openmp_flags,
)
if jansson.found()
  pkgconfig.generate(
    name: 'zoetrope-scene',
    description: 'Scene files for Zoetrope',
    version: meson.project_version(),
    libraries: ['-L${libdir}', '-lzoetrope-scene'] + (static_only ? ['-ljansson'] : []),
    requires: 'zoetrope',
    libraries_private: '-ljansson',
  )
endif

# A folder outside the prefix is absolute, and then the join leaves the prefix out.
up = get_option('prefix')
if not import('fs').is_absolute(get_option('libdir'))
  up = '.'
  foreach level : get_option('libdir').split('/')
    up = up / '..'
  endforeach
endif
foreach name : ['zoetropeConfig.cmake', 'zoetropeConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'HAS_SCENES': jansson.found() ? 1 : 0,
      'HAS_SHARED': static_only ? 0 : 1,
      'BINARY_DIR': up / get_option('bindir'),
      'INCLUDE_DIR': up / get_option('includedir'),
      'OPENMP_FLAGS': ' '.join(openmp_flags),
      'VERSION': meson.project_version(),
    },
    install_dir: get_option('libdir') / 'cmake/zoetrope',
  )
endforeach
