core_sources += files(
  'draw.c',
  'joints.c',
  'pen.c',
  'shapes.c',
)
