/* The order of a tile's passes, which is the same whether it is closed or open. */
#ifndef ZOE_TICK_SOLVE_SCHEDULE_H
#define ZOE_TICK_SOLVE_SCHEDULE_H

#include "tick/solve/shared/context.h"

/* Even passes are over a tile's bodies, and odd ones over its constraints. */
typedef void (*numbered_pass)(const solver_context *s, const tile *of, uint32_t pass);

typedef struct schedule {
    uint32_t (*pass_count)(const solver_context *s);
    numbered_pass take_pass;
    uint32_t (*turn_bytes)(void); /* Of the rows that turn one batch of bodies. */
} schedule;

extern const schedule AT_EACH_WIDTH(zoe__schedule);

#endif
