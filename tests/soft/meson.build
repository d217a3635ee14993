softs_dep = declare_dependency(
  link_with: static_library('softs', 'softs.c', '../store/laundry.c', '../store/ordeals.c', dependencies: lab_dep),
  dependencies: lab_dep,
)
foreach name : ['contacts', 'lives', 'materials', 'random', 'rugs', 'shapes', 'values']
  program = executable('test_soft_' + name, 'test_' + name + '.c', dependencies: [softs_dep, name == 'lives' ? snippets_dep : []])
  test('soft_' + name, program, suite: name == 'values' ? ['soft', 'threads'] : 'soft', timeout: 300)
endforeach
