cmocka = dependency('cmocka')

# Tests run side by side, and a worker that spins would take the core of one that has work.
add_test_setup('shared_cores', env: ['OMP_WAIT_POLICY=passive'], is_default: true)

subdir('manual')
subdir('motion')
subdir('store')
if jansson.found()
  subdir('scene')
  subdir('cli')
  subdir('reference')
endif
subdir('geometry')
subdir('query')
subdir('support')
subdir('base')
subdir('world')
subdir('tick')
subdir('joints')
