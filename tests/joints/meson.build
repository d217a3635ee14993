foreach name : ['bulk', 'drives', 'forces', 'gears', 'lives', 'mechanics', 'six_axis', 'strains']
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: [lab_dep, snippets_dep])
  test('joint_' + name, program, suite: name == 'lives' ? ['joints', 'threads'] : 'joints', timeout: 120)
endforeach
