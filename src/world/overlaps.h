/* Changing many of a world's sensor overlaps at once. */
#ifndef ZOE_WORLD_OVERLAPS_H
#define ZOE_WORLD_OVERLAPS_H

#include "base/engine.h"
#include "world/world.h"

/* Does what sensor events tell of, as zoe__world_set_overlap would, and in parallel if they are
 * many. Leaving comes first, since an edit can swap which of a pair is the sensor. If memory runs
 * out, the engine's scratch is marked as failed, and the world can only be released. */
void zoe__world_update_overlaps(zoe_engine *engine, zoe_world *world, const zoe_event *events,
                                uint32_t count);

#endif
