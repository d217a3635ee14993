lab_deps = [zoetrope_private_dep, cmocka, dependency('threads')]
lab_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: [
    static_library('lab', 'lab.c', '../store/playground.c', dependencies: lab_deps),
    geometry_fixture,
  ],
  dependencies: lab_deps,
)
