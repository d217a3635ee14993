core_sources += files(
  'body.c',
  'contacts.c',
  'draft.c',
  'edit_calls.c',
  'edit_checks.c',
  'edit_list.c',
  'read.c',
  'resting.c',
  'traits.c',
  'tree.c',
  'world.c',
)
