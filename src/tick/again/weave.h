/* The awake arrays of a spliced world: the clean items of `ended`, and the dirty ones of `ran`.
 * Running out of memory marks the scratch as failed. */
#ifndef ZOE_TICK_AGAIN_WEAVE_H
#define ZOE_TICK_AGAIN_WEAVE_H

#include "tick/again/timelines.h"

/* The world has the joints of `ended`, and its trees are finished. */
void zoe__weave_joints(zoe_engine *engine, const joint_set *ran, id_list dirty, zoe_world *world);

/* `ran` may be NULL if nothing is dirty. */
void zoe__weave_bodies(zoe_engine *engine, const zoe_world *ended, const zoe_world *ran,
                       id_list dirty, zoe_world *world);

#endif
