/* The order in which open tiles take their passes. */
#ifndef ZOE_TICK_WAVES_H
#define ZOE_TICK_WAVES_H

#include "tick/solver.h"

/* Even passes are over a tile's bodies, and odd ones over its constraints. */
typedef void (*numbered_pass)(const stage *s, const tile *of, uint32_t pass);

/* Takes every open tile through passes 0 to `pass_count - 1`. False if memory ran out. */
bool zoe__run_waves(const stage *s, numbered_pass run, uint32_t pass_count);

#endif
