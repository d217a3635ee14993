scene_fixture = static_library('scene_fixture', 'fixture.c', dependencies: [zoetrope_scene_dep, cmocka])
foreach name : ['forms', 'joints', 'keys', 'refusals', 'shapes', 'vehicles']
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
