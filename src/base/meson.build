core_sources += files(
  'arena.c',
  'carver.c',
  'crew.c',
  'engine.c',
  'error.c',
  'exact_math.c',
  'float_mode.c',
  'group.c',
  'hash.c',
  'invariant.c',
  'key_sort.c',
  'motion.c',
  'pmap.c',
  'pool.c',
  'sort.c',
  'system_memory.c',
)
kernel_sources += files('arithmetic.c')
