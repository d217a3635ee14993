# The C of each page of the manual, as PAGE.inc for a test to include. snippets.py has the rules.
# After giving a page its first C, run `meson setup --reconfigure`.
snippets = find_program('snippets.py')
snippet_files = []
foreach page : run_command(snippets, check: true).stdout().strip().split('\n')
  snippet_files += custom_target(input: page, output: '@BASENAME@.inc', command: [snippets, '@INPUT@'], capture: true)
endforeach
# A function that is printed in the manual and that no test calls is not checked.
snippets_dep = declare_dependency(sources: snippet_files, compile_args: '-Werror=unused-function')

test('manual_api', find_program('../../docs/make_api.py'), args: '--check', suite: 'manual')
test(
  'manual_snippets',
  find_program('python3'),
  args: ['-B', files('test_snippets.py')],
  env: command_env,
  depends: jansson.found() ? [zoetrope_command] : [],
  suite: ['manual', 'threads'],
  timeout: 300,
)
test(
  'manual_pages',
  executable('test_pages', 'test_pages.c', dependencies: [zoetrope_dep, cmocka, libm, snippets_dep]),
  suite: 'manual',
)
