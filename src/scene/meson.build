scene_sources = files(
  'bodies.c',
  'decode.c',
  'joints.c',
  'loader.c',
  'names.c',
  'parse.c',
  'refuse.c',
  'scene.c',
  'script.c',
  'settings.c',
  'shapes.c',
  'spelling.c',
  'values.c',
  'vehicles.c',
)
scene_deps = [libm, jansson]
scene_settings = {
  'c_args': source_args,
  'include_directories': [public_include, private_include],
  'dependencies': scene_deps,
  'gnu_symbol_visibility': 'hidden',
  'install': true,
}

# Two targets, because each must link the core of its own kind.
libscene = shared_library(
  'zoetrope-scene',
  scene_sources,
  link_with: libzoetrope,
  kwargs: scene_settings + shared_settings['zoetrope-scene'],
)
libscene_static = static_library(
  'zoetrope-scene',
  objects: libscene.extract_all_objects(recursive: false),
  link_with: libzoetrope_static,
  kwargs: scene_settings,
)

zoetrope_scene_shared_dep = declare_dependency(link_with: libscene, dependencies: zoetrope_shared_dep)
zoetrope_scene_static_dep = declare_dependency(
  link_with: libscene_static,
  dependencies: zoetrope_static_dep,
)
zoetrope_scene_dep = static_only ? zoetrope_scene_static_dep : zoetrope_scene_shared_dep
