/* Zones: boxes that hold all that a body may meet in a tick. Two bodies affect each other only if
 * they are linked, or if zones of theirs meet. A body has one for each form that it has in the two
 * timelines, and one more for each time that it took the tick again. */
#ifndef ZOE_TICK_AGAIN_ZONES_H
#define ZOE_TICK_AGAIN_ZONES_H

#include "tick/again/dirty_set.h"

typedef struct zone {
    quad_bounds box;
    zoe_body_id id;
    uint32_t index; /* See zoe__index_now. */
} zone;

typedef struct zone_set {
    dvec3 origin;       /* Of every box. */
    quad_bounds *awake; /* By body, of those that are awake now. */
    bool *rough;        /* By body: that is only a cheap box round its zone, as most may remain. */
    list others;        /* Of zone. */
    bool sensors_rest;
} zone_set;

static inline bool is_dirty(const dirty_set *set, const zone *z) {
    return zoe__standing(set, z->id, z->index) & IS_DIRTY;
}

/* Running out of memory in these only marks the scratch as failed. */

/* The zones of all that is awake now, of all that moved then, and of the dirty bodies, of which
 * there must be some. It notes which bodies woke then. */
zone_set zoe__find_zones(const workspace *work, dirty_set *set);

/* The zone itself of a body that is awake now, which it then keeps. */
quad_bounds zoe__tight_zone(const zone_set *zones, const dirty_set *set, uint32_t index);

/* Adds what a run of the dirty bodies has shown, and makes dirty those that it woke. `cast` are the
 * bodies that it began with. */
void zoe__add_zones_of_run(const body_set *cast, const zoe_world *ended, dirty_set *set,
                           zone_set *zones);

#endif
