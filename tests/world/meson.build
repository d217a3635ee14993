foreach name : ['bad_input', 'bulk', 'contact_lists', 'ids', 'sharing', 'tree']
  test('world_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: lab_dep), suite: 'world', timeout: 300)
endforeach
