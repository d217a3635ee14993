scene_fixture = static_library('scene_fixture', 'fixture.c', dependencies: [zoetrope_scene_dep, cmocka])
scene_tests = ['forms', 'joints', 'keys', 'refusals', 'shapes', 'soft', 'vehicles']
if host_machine.system() == 'linux'
  scene_tests += 'no_converter'
endif
foreach name : scene_tests
  test(
    'scene_' + name,
    executable(
      'test_scene_' + name,
      'test_' + name + '.c',
      link_with: scene_fixture,
      dependencies: [zoetrope_scene_dep, cmocka, libm],
    ),
    suite: 'scene',
  )
endforeach

model_builds = {'models_absent': declare_dependency(link_with: libscene_without_models, dependencies: zoetrope_static_dep)}
if assimp.found()
  model_builds += {'models': declare_dependency(compile_args: '-DWITH_MODELS', dependencies: zoetrope_scene_dep)}
endif
foreach name, build : model_builds
  test(
    'scene_' + name,
    executable('test_scene_' + name, 'test_models.c', 'fixture.c', dependencies: [build, cmocka]),
    workdir: meson.current_build_dir(),
    suite: 'scene',
  )
endforeach

if not meson.is_cross_build()
  # Debian's jsonschema is for its own Python, which need not be the first on the path.
  python_module = import('python')
  with_jsonschema = python_module.find_installation('python3', modules: ['jsonschema'], required: false)
  if not with_jsonschema.found()
    with_jsonschema = find_program('/usr/bin/python3')
  endif
  scene_verdicts = executable('scene_verdicts', 'verdicts.c', dependencies: zoetrope_scene_dep)
  test(
    'scene_schema',
    with_jsonschema,
    args: ['-B', files('test_schema.py')],
    env: {'VERDICTS': scene_verdicts.full_path()},
    depends: scene_verdicts,
    suite: ['scene', 'heavy'],
    timeout: 300,
  )
  # The verdicts are those of this version on its own samples.
  if assimp.found() and assimp.version().startswith('5.2.')
    test(
      'scene_model_samples',
      with_jsonschema,
      args: ['-B', files('test_model_samples.py')],
      env: {'VERDICTS': scene_verdicts.full_path()},
      depends: scene_verdicts,
      suite: ['scene', 'heavy'],
      timeout: 120,
    )
  endif
endif
