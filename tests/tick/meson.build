tick_tests = [
  'blow_ups',
  'blows',
  'contacts',
  'crossings',
  'crowded_sensors',
  'crowding',
  'crowds',
  'edits',
  'events',
  'families',
  'flight',
  'free_bodies',
  'holding',
  'inner_events',
  'kinematic',
  'levels',
  'limits',
  'manual',
  'phases',
  'resting',
  'retakes',
  'same_bits',
  'seams',
  'sleep',
  'warm_start',
  'whirling',
  'workers',
]
threaded = ['crowding', 'crowds', 'families', 'same_bits', 'workers']
foreach name : tick_tests
  deps = [lab_dep, horde_dep, name == 'manual' ? snippets_dep : []]
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: deps)
  test('tick_' + name, program, suite: name in threaded ? ['tick', 'threads'] : 'tick', timeout: 300)
endforeach

test('tick_effort', executable('test_effort', 'test_effort.c', c_args: store_args, dependencies: lab_dep), suite: 'tick', timeout: 300)

extremes = files('extremes.c', 'fuzz_worlds.c', 'test_extremes.c')
test('tick_extremes', executable('test_extremes', extremes, kwargs: store_settings), suite: 'tick', timeout: 300)
