foreach name : ['contacts', 'free_bodies', 'phases', 'same_bits']
  test('tick_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: lab_dep), suite: 'tick', timeout: 300)
endforeach
