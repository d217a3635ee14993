# The benchmarks count ticks and write CSV as the command does.
cli_parts_dep = declare_dependency(
  include_directories: private_include,
  dependencies: [zoetrope_scene_static_dep, libm],
  link_with: static_library(
    'cli_parts',
    'census.c',
    'complain.c',
    'csv.c',
    'output.c',
    'process.c',
    'progress.c',
    'tally.c',
    c_args: source_args,
    include_directories: [public_include, private_include],
  ),
)

# Linked statically, so that it runs from any prefix without a search path.
zoetrope_command = executable(
  'zoetrope',
  'diff.c',
  'film.c',
  'glb.c',
  'gltf.c',
  'main.c',
  'morph.c',
  'options.c',
  'points.c',
  'replay.c',
  'run.c',
  'snapshot.c',
  'soft_film.c',
  'stage.c',
  c_args: source_args,
  dependencies: [cli_parts_dep, jansson],
  link_args: carry_runtime,
  install: true,
)
install_man('zoetrope.1')
