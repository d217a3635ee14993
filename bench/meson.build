add_languages('cpp', native: false)
cpp_options = ['cpp_std=c++17']
horde_trial_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: static_library('horde_trial', 'harness/horde_trial.c', c_args: source_args, dependencies: horde_dep),
  dependencies: horde_dep,
)
subdir('peers')

bench_cases = files(
  'cases/churn.c',
  'cases/delta.c',
  'cases/effort.c',
  'cases/fields.c',
  'cases/horde.c',
  'cases/idle.c',
  'cases/machine.c',
  'cases/many.c',
  'cases/rays.c',
  'cases/rollback.c',
  'cases/sharing.c',
  'cases/speedup.c',
  'cases/tick.c',
)

executable(
  'zoetrope-bench',
  bench_cases,
  'harness/main.c',
  'harness/peer.c',
  'harness/plan.c',
  'harness/player.c',
  'harness/shim.cpp',
  c_args: source_args + [
    '-DCOMPILER="@0@ @1@"'.format(cc.get_id(), cc.version()),
    '-DPEER_FOLDER="@0@"'.format(meson.current_build_dir() / 'peers'),
    '-DPEER_PROGRAMS="@0@"'.format(' '.join(peer_programs)),
  ],
  dependencies: [cli_parts_dep, horde_trial_dep, jansson, dependency('benchmark'), dependency('openmp')],
  override_options: cpp_options,
)
