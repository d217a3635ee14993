foreach name : ['contacts', 'crowds', 'edits', 'events', 'flight', 'free_bodies', 'kinematic', 'limits', 'phases', 'same_bits', 'sleep']
  test('tick_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [lab_dep, horde_dep]), suite: 'tick', timeout: 300)
endforeach
