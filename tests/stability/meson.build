trial_dep = declare_dependency(
  link_with: static_library('trial', 'random_parts.c', 'random_worlds.c', 'trial.c', dependencies: lab_dep),
  dependencies: lab_dep,
)
data_args = ['-DDATA="@0@"'.format(meson.current_source_dir() / '../data')]
stability_tests = [
  'blow_ups',
  'calm_contacts',
  'calm_joints',
  'conflicts',
  'fast_things',
  'heavy_loads',
  'linkages',
  'multitudes',
  'particles',
  'passed_blows',
  'random_worlds',
  'rebounds',
  'small_things',
  'structures',
  'sudden_edits',
]
foreach name : stability_tests
  program = executable('test_' + name, 'test_' + name + '.c', c_args: data_args, dependencies: trial_dep)
  # The sanitizer runs skip the heavy suite.
  test(name, program, suite: name == 'multitudes' ? ['stability', 'heavy'] : 'stability', timeout: 600)
  if name == 'random_worlds'
    test('other_random_worlds', program, env: ['ZOE_TEST_SEED=108', 'ZOE_TEST_WORLDS=1'], suite: ['stability', 'heavy', 'threads'], timeout: 300)
    # A machine takes much effort, and three times as long with its saved copies.
    foreach kind, options : {'piles': ['ZOE_TEST_KINDS=*piles*'], 'carts': ['ZOE_TEST_KINDS=carts*'], 'machines': ['ZOE_TEST_KINDS=machines*', 'ZOE_TEST_COPIES=0']}
      test('more_random_' + kind, program, env: options + ['ZOE_TEST_SEED=8', 'ZOE_TEST_WORLDS=100'], suite: ['stability', 'heavy', 'surveys'], timeout: 900)
    endforeach
  endif
endforeach
