geometry_fixture = static_library(
  'geometry_fixture',
  'fixture.c',
  'oracle.c',
  dependencies: [zoetrope_private_dep, cmocka],
)
geometry_tests = {
  'bad_numbers': [],
  'casts': [],
  'faces': [],
  'manifolds': [],
  'meshes': [],
  'patches': [],
  'scaling': [],
  'shapes': [],
  'simulation': [],
}
qhull = dependency('qhull_r', required: false)
if qhull.found()
  geometry_tests += {'hulls': [qhull]}
endif
foreach name, extra : geometry_tests
  test(
    'geometry_' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      link_with: geometry_fixture,
      dependencies: [zoetrope_private_dep, cmocka] + extra,
    ),
    timeout: 120,
  )
endforeach
