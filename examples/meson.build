horde_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: static_library('horde', 'horde.c', c_args: source_args, include_directories: public_include),
  dependencies: [zoetrope_static_dep, libm, openmp],
)
test('horde_example', executable('horde', 'horde_main.c', dependencies: horde_dep))
test('platformer_example', executable('platformer', 'platformer.c', dependencies: [zoetrope_dep, libm]))
