foreach name : ['asleep', 'blasts', 'caps', 'filters', 'fluids', 'mass', 'thresholds']
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: lab_dep)
  test('bodies_' + name, program, suite: 'bodies', timeout: 120)
endforeach
