foreach name : ['bad_input', 'bulk', 'contact_lists', 'ids', 'sharing', 'tree']
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: lab_dep)
  test('world_' + name, program, suite: name == 'bulk' ? ['world', 'threads'] : 'world', timeout: 300)
endforeach
