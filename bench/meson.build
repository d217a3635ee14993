add_languages('cpp', native: false)
cpp_options = ['cpp_std=c++17']
subdir('peers')

bench_cases = files(
  'cases/idle.c',
  'cases/machine.c',
  'cases/tick.c',
)

executable(
  'zoetrope-bench',
  bench_cases,
  'harness/main.c',
  'harness/peer.c',
  'harness/plan.c',
  'harness/shim.cpp',
  c_args: source_args + [
    '-DCOMPILER="@0@ @1@"'.format(cc.get_id(), cc.version()),
    '-DPEER_FOLDER="@0@"'.format(meson.current_build_dir() / 'peers'),
    '-DPEER_PROGRAMS="@0@"'.format(' '.join(peer_programs)),
  ],
  dependencies: [cli_parts_dep, jansson, dependency('benchmark'), dependency('openmp')],
  override_options: cpp_options,
)
