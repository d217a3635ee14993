car_dep = declare_dependency(
  link_with: static_library('car', 'car.c', '../store/ordeals.c', '../store/traffic.c', dependencies: lab_dep),
  dependencies: lab_dep,
)
foreach name : ['driving', 'grounds', 'lives', 'values']
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: [car_dep, name == 'lives' ? snippets_dep : []])
  test('vehicle_' + name, program, suite: name == 'values' ? ['vehicles', 'threads'] : 'vehicles', timeout: 120)
endforeach
