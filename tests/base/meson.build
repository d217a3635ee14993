foreach name : ['bulk_tools', 'checks', 'crew', 'engine', 'initialisers', 'memory', 'quad', 'sort']
  test('base_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: lab_dep), suite: ['base', 'threads'], timeout: 300)
endforeach
