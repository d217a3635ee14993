cmocka = dependency('cmocka')
if windows
  # MinGW's gcc would hold the tests' messages to Microsoft's old printf, which lacks %zu.
  cmocka = declare_dependency(dependencies: cmocka, compile_args: '-Wno-format')
endif

# Tests run side by side, and a worker that spins would take the core of one that has work.
add_test_setup('shared_cores', env: ['OMP_WAIT_POLICY=passive'], is_default: true)

# Only a test that starts a second thread can find a race, so ThreadSanitizer runs only the suite
# `threads`. The fixtures' engines have one thread.

# What the tests of the command are told: the program, and the narrowest width that it has.
command_env = {}
if jansson.found()
  foreach lanes, name : {'16': 'avx512', '8': 'avx2', '4': 'simd4', '1': 'scalar'}
    if lanes in widths
      command_env = {'ZOETROPE': zoetrope_command.full_path(), 'ZOETROPE_NARROWEST': name}
    endif
  endforeach
endif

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
subdir('bodies')
subdir('joints')
subdir('vehicles')
subdir('soft')
subdir('draw')
subdir('stability')
if with_netplay and not meson.is_cross_build()
  subdir('netplay')
endif
