core_sources += files(
  'arena.c',
  'engine.c',
  'error.c',
  'exact_math.c',
  'float_mode.c',
  'group.c',
  'hash.c',
  'motion.c',
  'pmap.c',
  'pool.c',
  'sort.c',
  'system_memory.c',
)
