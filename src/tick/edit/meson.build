core_sources += files(
  'apply_edits.c',
  'bulk_edits.c',
  'keep_contacts.c',
)
