softs_dep = declare_dependency(
  link_with: static_library('softs', 'softs.c', dependencies: lab_dep),
  dependencies: lab_dep,
)
foreach name : ['materials', 'contacts']
  program = executable('test_soft_' + name, 'test_' + name + '.c', dependencies: softs_dep)
  test('soft_' + name, program, suite: name == 'values' ? ['soft', 'threads'] : 'soft', timeout: 300)
endforeach
