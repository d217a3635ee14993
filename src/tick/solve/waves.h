/* The order in which open tiles take their passes. */
#ifndef ZOE_TICK_SOLVE_WAVES_H
#define ZOE_TICK_SOLVE_WAVES_H

#include "tick/solve/schedule.h"

/* Takes every open tile through passes 0 to `pass_count - 1`. False if memory ran out. */
bool zoe__run_waves(const workspace *work, const solver_context *s, numbered_pass run,
                    uint32_t pass_count);

#endif
