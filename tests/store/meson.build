data = meson.current_source_dir() / '../data'
store_args = ['-D_POSIX_C_SOURCE=200809L', '-DDATA="@0@"'.format(data)]
store_deps = [
  zoetrope_dep,
  cmocka,
  cc.find_library('m', required: false),
  dependency('threads'),
  dependency('libxxhash').partial_dependency(compile_args: true, includes: true),
]
store_support = static_library('store_support', 'laundry.c', 'playground.c', 'sampler.c', 'specials.c', 'stored.c', 'town.c', 'traffic.c', c_args: store_args, dependencies: store_deps)
store_settings = {'c_args': store_args, 'dependencies': store_deps, 'link_with': store_support}

foreach name : ['broken_runs', 'delta', 'diff', 'edit_packets', 'formats', 'history', 'levels', 'machines', 'no_memory', 'snapshot', 'tick_again']
  test(name, executable('test_' + name, 'test_' + name + '.c', kwargs: store_settings), suite: 'store', timeout: 300)
endforeach
foreach name : ['files', 'forks', 'replay', 'tick_many']
  test(name, executable('test_' + name, 'test_' + name + '.c', kwargs: store_settings), suite: ['store', 'threads'], timeout: 300)
endforeach

# To link store_support would bring in the shared library beside the static one.
private_settings = {
  'c_args': store_args,
  'dependencies': [zoetrope_private_dep, cmocka],
  'objects': store_support.extract_all_objects(recursive: false),
}
test('fields', executable('test_fields', 'test_fields.c', kwargs: private_settings), suite: 'store')

manual_settings = store_settings + {'dependencies': store_deps + [snippets_dep]}
test('determinism manual', executable('test_manual', 'test_manual.c', kwargs: manual_settings), suite: 'store')

make_replays = executable('make_replays', 'make_replays.c', kwargs: store_settings)
run_target('pin-replays', command: [make_replays, data / 'replays'])
executable('make_packets', 'make_packets.c', kwargs: store_settings)
verify_replays = executable('verify_replays', 'verify_replays.c', kwargs: store_settings)
test(
  'pinned_replays',
  find_program('sh'),
  args: ['-c', 'exec $RUNNER "$0" "$1"/*.replay', verify_replays, data / 'replays'],
  env: {'RUNNER': windows and meson.is_cross_build() ? 'wine' : ''},
  suite: ['store', 'threads'],
  timeout: 120,
)
