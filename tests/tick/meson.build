configure_file(
  input: '../../docs/motion.md',
  output: 'motion.inc',
  command: ['sed', '-n', '/^```c$/,/^```$/{/^```/!p;}', '@INPUT@'],
  capture: true,
)

tick_tests = [
  'contacts',
  'crowds',
  'edits',
  'events',
  'flight',
  'free_bodies',
  'kinematic',
  'limits',
  'manual',
  'phases',
  'same_bits',
  'sleep',
]
foreach name : tick_tests
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: [lab_dep, horde_dep])
  test('tick_' + name, program, suite: 'tick', timeout: 300)
endforeach
