foreach name : ['bulk', 'forces', 'lives', 'mechanics', 'strains']
  test('joint_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [lab_dep, snippets_dep]), suite: 'joints', timeout: 120)
endforeach
