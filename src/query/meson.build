core_sources += files(
  'capsule.c',
  'character.c',
  'gather.c',
  'index.c',
  'query.c',
  'question.c',
  'ray_order.c',
  'search.c',
  'stride.c',
)
