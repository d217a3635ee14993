/* The inside of a world.
 *
 * Awake bodies are one dense array, in id order, which every tick writes anew. Sleeping and static
 * bodies are records in persistent trees, which a tick shares with the world before it. A static
 * body that an edit has touched counts as awake until the next tick has told its neighbours.
 *
 * The functions that change a world are only for one that has not been published yet. */
#ifndef ZOE_WORLD_WORLD_H
#define ZOE_WORLD_WORLD_H

#include "world/body.h"
#include "world/joint.h"
#include "world/tree.h"
#include "world/vehicles/vehicle.h"

#include <stdatomic.h>
#include <string.h>
#include <zoetrope/events.h>

/* A body at rest. Its contacts and particle contacts follow it in the same block. The leaf's minor
 * is the id, and its major a code for size and place. */
typedef struct resting_body {
    tree_leaf leaf;
    zoe_body_id next; /* An island is a ring, in id order. Alone, a body names itself. */
    body body;
} resting_body;

/* A sleeping body's contacts are all with bodies nearer than this, in metres. */
#define SLEEPER_REACH 0.1F

/* Resting bodies are indexed by place in three trees, since each phase wants only some. */
typedef enum resting_kind {
    RESTING_SOLID,
    RESTING_SLEEPER,
    RESTING_SENSOR,
    RESTING_KINDS
} resting_kind;

/* One reference to each of the awake bodies' traits. Worlds share it until that set changes. */
typedef struct trait_set {
    uint32_t count;
    const traits *items[];
} trait_set;

/* How far one stream's automatic ids have got. No padding. */
typedef struct stream_mark {
    uint64_t stream, counter;
} stream_mark;

/* All that a body swept in taking a tick again, about where it began. */
typedef struct body_range {
    zoe_body_id id;
    aabb box;
} body_range;

/* What it takes to use a tick again, and cannot be worked out from the worlds on either side. */
typedef struct tick_origin {
    uint64_t cause; /* See zoe__cause_of. 0 if the world was made in another way, or is erratic. */
    const body_range *ranges; /* In any order. A body may have several. */
    uint32_t count;
} tick_origin;

/* A pool block. Each pointer is a pool block, or NULL, of which the world holds one reference. */
struct zoe_world {
    /* State: hashed and saved. */
    zoe_settings settings;
    uint64_t tick;
    const body *awake;
    uint32_t awake_count;
    uint32_t mark_count;
    const stream_mark *marks;  /* By stream. */
    const tree_node *resting;  /* Of resting_body, by id. */
    const tree_node *overlaps; /* With sensors: a bare leaf for (a, b), and one for (b, a). */
    joint_set joints;
    const tree_node *vehicles; /* Of vehicle. */

    /* Saved but not hashed: they cannot affect a later world. */
    const zoe_event *events;
    uint32_t event_count;

    /* Storage for the awake bodies. Its layout is not state. */
    const contact *contacts;
    const particle_contact *particle_contacts;
    const void *retaken_contacts; /* Of both kinds, for bodies that ran apart from the rest. */
    const trait_set *traits;
    /* A guess at the room that the next tick needs. */
    uint32_t contact_count, particle_contact_count;

    /* Derived from the state. */
    uint32_t awake_statics;
    bool any_soft; /* Among the awake. */
    size_t resting_count, resting_fluids, overlap_count;
    uint64_t shared_hash; /* A sum over `resting`, `overlaps` and `vehicles`. */
    const tree_node *places[RESTING_KINDS];
    _Atomic(void *) query_index;   /* Of the awake bodies; the first query that needs it sets it. */
    _Atomic(void *) contact_index; /* See contact_index.h. */
    atomic_uint contact_scans;     /* That were made for want of it. */

    /* What spares the next tick work, if a tick made this world. See publish/crowd_changes.h. */
    uint32_t sensor_note_count;
    const struct sensor_note *sensor_notes;
    const tree_node *sensed; /* `resting`, as the sensors saw it. */

    uint64_t serial; /* Tells it from other worlds. */
    tick_origin origin;
};

static inline const resting_body *resting_of(const tree_leaf *leaf) {
    return (const resting_body *)leaf;
}

static inline const resting_body *world_resting(const zoe_world *world, zoe_body_id id) {
    return resting_of(zoe__tree_find(world->resting, KEY_MINOR, 0, id));
}

/* Asks for the blocks of a small world that has itself been asked for a while ago. */
void zoe__prefetch_world(const zoe_world *world);

/* The first of `bodies` whose id is `id` or more. `guess`, and the one after it, are tried first.
 */
uint32_t zoe__lower_bound(const body *bodies, uint32_t count, zoe_body_id id, uint32_t guess);

/* The same, for a loop that mostly wants the next body. */
ALWAYS_INLINE uint32_t body_place(const body *bodies, uint32_t count, zoe_body_id id,
                                  uint32_t guess) {
    return guess + 1 < count && bodies[guess + 1].id == id
               ? guess + 1
               : zoe__lower_bound(bodies, count, id, guess);
}

/* The body, awake or not, or NULL. `guess` may be NULL; it speeds up reads in id order. */
const body *zoe__world_find(const zoe_world *world, zoe_body_id id, uint32_t *guess);

/* The same, or an error that names the id. */
zoe_status zoe__world_need(const zoe_world *world, zoe_body_id id, uint32_t *guess,
                           const body **found);

/* A walk over every body, in id order. */
typedef struct body_walk {
    const body *awake;
    uint32_t awake_left;
    const resting_body *resting;
    tree_walk tree;
} body_walk;

void zoe__body_walk_start(body_walk *walk, const zoe_world *world);
/* NULL at the end. `*resting`, if wanted, is the body's record, or NULL if it is awake. */
const body *zoe__body_walk_next(body_walk *walk, const resting_body **resting);

static inline bool settings_equal(const zoe_settings *a, const zoe_settings *b) {
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

/* The counter of the first automatic id of a stream that the world has not seen. */
uint64_t zoe__world_counter(const zoe_world *world, uint32_t stream);

/* Checks every value, and makes each switch 0 or 1. */
zoe_status zoe__check_settings(zoe_settings *settings);
/* The same for a caller's descriptor, which may be from an older release. */
zoe_status zoe__read_settings(const zoe_settings *given, zoe_settings *settings);

/* An empty world; or one with the settings, the tick and all that can be shared of `parent`, but
 * no awake bodies yet. NULL if memory ran out. */
zoe_world *zoe__world_start(pool *owner, const zoe_world *parent);

/* These return false if memory ran out. The world can then only be released. */

/* Stores a copy of a body, and of its contacts, among the resting. Its id must not be there. */
bool zoe__world_rest(zoe_world *world, const body *b, zoe_body_id next);
/* The same with a record of another world, which they then share. */
bool zoe__world_adopt(zoe_world *world, const resting_body *record);
/* Takes a record out. Some other world must be keeping it alive. */
bool zoe__world_unrest(zoe_world *world, const resting_body *record);
/* Adds an overlap that is absent, or removes one that is there. */
bool zoe__world_set_overlap(zoe_world *world, zoe_body_id sensor, zoe_body_id other, bool present);
/* Moves the mark of an automatic id's stream past it. */
bool zoe__world_note_id(zoe_world *world, uint64_t id);
/* Sets `traits`, `awake_statics` and `any_soft` from the awake bodies. */
bool zoe__world_take_census(zoe_world *world);

/* A leaf of `overlaps`. */
typedef struct overlap {
    tree_leaf leaf;
    bool major_is_sensor;
} overlap;

#endif
