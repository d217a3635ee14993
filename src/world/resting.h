/* Changing many of a world's resting bodies at once, in parallel. The result is what the calls in
 * world.h would give, one body at a time. If memory runs out, the engine's scratch is marked as
 * failed, and the world can only be released. */
#ifndef ZOE_WORLD_RESTING_H
#define ZOE_WORLD_RESTING_H

#include "world/tree_gather.h"
#include "world/world.h"

/* Body `picks[i]` of an array, whose ring goes on to body `next[i]`. */
typedef struct resters {
    const body *bodies;
    const uint32_t *picks, *next;
    uint32_t count;
} resters;

void zoe__world_rest_many(zoe_engine *engine, zoe_world *world, resters many);
void zoe__world_unrest_many(zoe_engine *engine, zoe_world *world, leaf_list records);

#endif
