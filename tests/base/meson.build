foreach name : ['bulk_tools', 'checks', 'crew', 'engine', 'initialisers', 'memory', 'quad', 'sort']
  test('base_' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: lab_dep), suite: ['base', 'threads'], timeout: 300)
endforeach

test_locale = executable('test_locale', 'test_locale.c', dependencies: lab_dep)
if windows
  test('base_locale', test_locale, args: 'German', suite: 'base')
elif host_machine.system() == 'linux'
  test(
    'base_locale',
    find_program('sh'),
    args: ['-c', 'localedef -i de_DE -f ISO-8859-1 "$LOCPATH/comma" && exec "$0" comma', test_locale],
    env: {'LOCPATH': meson.current_build_dir()},
    suite: 'base',
    timeout: 120,
  )
else
  test('base_locale', test_locale, args: 'de_DE', suite: 'base')
endif

# Flags that define no macro, and the words of the refusal. The program's own copy of the self-check
# takes the place of the library's.
inexact = {
  'exact': [[], []],
  'reordered': [['-fassociative-math', '-fno-signed-zeros', '-fno-trapping-math'], 'reorders sums'],
  'reciprocal': [['-freciprocal-math'], 'reciprocals'],
  'zeros': [['-fno-signed-zeros'], 'sign of zero'],
}
if cc.get_id() == 'clang'
  inexact += {'nans': [['-fno-honor-nans'], 'NaN'], 'infinities': [['-fno-honor-infinities'], 'infinity']}
else
  inexact += {'constants': [['-fsingle-precision-constant'], 'constants']}
endif
if host_machine.cpu_family() == 'aarch64'
  inexact += {'fused': [['-ffp-contract=fast'], 'fuses']}
elif host_machine.cpu_family() == 'x86_64' and not meson.is_cross_build()
  if cc.run('int main(void) { return !__builtin_cpu_supports("fma"); }').returncode() == 0
    inexact += {'fused': [['-mfma', '-ffp-contract=fast'], 'fuses']}
  endif
endif
foreach lanes : ['16', '8', '1', '4']
  if lanes in widths
    check_args = widths[lanes] + ['-DLANES=' + lanes, '-Wno-psabi']
  endif
endforeach
foreach name, row : inexact
  check = static_library(
    'check_' + name,
    '../../src/base/arithmetic.c',
    c_args: source_args + check_args + row[0],
    include_directories: [public_include, private_include],
    override_options: ['optimization=2', 'b_sanitize=none'],
  )
  program = executable(
    'test_arithmetic_' + name,
    'test_arithmetic.c',
    objects: check.extract_all_objects(recursive: false),
    c_args: check_args,
    dependencies: lab_dep,
  )
  test('base_arithmetic_' + name, program, args: row[1], suite: 'base')
endforeach
