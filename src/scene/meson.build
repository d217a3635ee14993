scene_sources = files(
  'blame.c',
  'bodies.c',
  'decode.c',
  'joints.c',
  'loader.c',
  'names.c',
  'number_mode.c',
  'parse.c',
  'refuse.c',
  'scene.c',
  'script.c',
  'settings.c',
  'shapes.c',
  'soft_bodies.c',
  'spelling.c',
  'values.c',
  'vehicles.c',
)
scene_deps = [libm, jansson, host_machine.system() == 'windows' ? [] : dependency('iconv')]
scene_settings = {
  'c_args': source_args,
  'include_directories': [public_include, private_include],
  'gnu_symbol_visibility': 'hidden',
}

assimp = dependency('assimp', version: '>=5.0', required: get_option('models'))
model_sources = files('models_absent.c')
if assimp.found()
  model_sources = files(
    'model_files.c',
    'model_gltf.c',
    'model_obj.c',
    'model_ply.c',
    'model_stl.c',
    'model_words.c',
    'models.c',
    'polygon.c',
    'weld.c',
  )
endif
model_deps = assimp.found() ? [assimp, dependency('threads')] : []

# Separate targets, because each must link the core of its own kind.
libscene = shared_library(
  'zoetrope-scene',
  scene_sources + model_sources,
  link_with: libzoetrope,
  dependencies: scene_deps + model_deps,
  kwargs: scene_settings + {'install': not get_option('python')} + shared_settings['zoetrope-scene'],
)
# For the command, and for projects that include this one.
libscene_static = static_library(
  'zoetrope-scene-whole',
  objects: libscene.extract_all_objects(recursive: false),
  link_with: libzoetrope_static,
  dependencies: scene_deps + model_deps,
  kwargs: scene_settings,
)
# Systems ship no static assimp, and a wholly static program must still link.
libscene_without_models = static_library(
  'zoetrope-scene',
  'models_absent.c',
  objects: libscene.extract_objects(scene_sources),
  link_with: libzoetrope_static,
  dependencies: scene_deps,
  install: not get_option('python'),
  kwargs: scene_settings,
)
if not get_option('python')
  install_data('scene.schema.json', install_dir: get_option('datadir') / 'zoetrope')
endif

zoetrope_scene_shared_dep = declare_dependency(link_with: libscene, dependencies: zoetrope_shared_dep)
zoetrope_scene_static_dep = declare_dependency(
  link_with: libscene_static,
  dependencies: zoetrope_static_dep,
)
zoetrope_scene_dep = static_only ? zoetrope_scene_static_dep : zoetrope_scene_shared_dep
