core_sources += files(
  'gather.c',
  'index.c',
  'query.c',
  'question.c',
  'search.c',
)
