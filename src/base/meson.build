core_sources += files(
  'arena.c',
  'engine.c',
  'error.c',
  'float_mode.c',
  'hash.c',
  'pmap.c',
  'pool.c',
  'sort.c',
)
