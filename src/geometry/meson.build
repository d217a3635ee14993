core_sources += files(
  'bounds.c',
  'box_box.c',
  'contact.c',
  'convex.c',
  'epa.c',
  'gjk.c',
  'limit.c',
  'manifold.c',
  'patch.c',
  'primitive.c',
  'separation.c',
  'shape.c',
)
