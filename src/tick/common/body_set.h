/* The bodies and joints that a step moves, and the resting ones around them. No phase writes to any
 * of it. Throughout the tick, an array "by body" or an "index" follows
 * the order of `awake`. */
#ifndef ZOE_TICK_COMMON_BODY_SET_H
#define ZOE_TICK_COMMON_BODY_SET_H

#include "base/sort.h"
#include "tick/common/workspace.h"
#include "world/draft.h"

typedef struct body_set {
    const body *awake; /* By id. Each points at its contacts from the step before. */
    uint32_t count;
    /* By id. Their pushed bodies are in `awake`, and their other bodies there or in `resting`. */
    const joint *joints;
    uint32_t joint_count;

    /* By body, or NULL: the least level of effort that its island is to have in this step. */
    const uint8_t *least_levels;

    /* By body, or NULL: how far it may be knocked off its path in this step, in any direction. */
    const float *leeways;

    /* By body, or NULL: its vehicle, where an earlier step has moved that on. */
    const vehicle *const *carried_vehicles;

    /* As a world has them. */
    const tree_node *resting, *places[RESTING_KINDS], *overlaps, *vehicles;
    size_t resting_count, resting_fluids;

    /* Guesses at the room that the step needs. They affect no result. */
    uint32_t expected_contacts, expected_particle_contacts;

    /* Or else it joins several worlds, whose bodies and joints lie end to end. Each has its own ids
     * and resting bodies, so those are looked up in its own set: by body, and by joint. */
    const struct body_set *worlds, *const *body_worlds, *const *joint_worlds;
} body_set;

/* In bodies. A tick of this much takes about a fifth of a millisecond. */
enum {
    LITTLE_WORK = 1200
};

static inline uint64_t work_of(uint64_t bodies, uint64_t contacts, uint64_t particle_contacts,
                               uint64_t joints) {
    return bodies + 2 * contacts + particle_contacts + 4 * joints;
}

static inline uint64_t work_of_set(const body_set *bodies) {
    return work_of(bodies->count, bodies->expected_contacts, bodies->expected_particle_contacts,
                   bodies->joint_count);
}

/* The set of one body's world; and where the bodies of such a set start. */
static inline const body_set *world_at(const body_set *bodies, uint32_t index) {
    return bodies->worlds ? bodies->body_worlds[index] : bodies;
}

static inline uint32_t first_index(const body_set *bodies, const body_set *own) {
    return (uint32_t)(own->awake - bodies->awake);
}

/* All that is awake in a merged draft. It is valid until the draft changes. */
body_set zoe__bodies_of(const draft *d);

/* About how many wheels and parts of compounds a body has. It serves only to share out work. */
uint32_t zoe__guess_parts(const body_set *bodies);

/* Tells the workers whether a set is enough work to share. */
void zoe__size_team(const workspace *work, const body_set *bodies);

/* Asserts what the comments above promise, and that each body's motion is finite. */
void zoe__assert_bodies(const body_set *bodies);

/* These take the set of one world. NO_INDEX if the body is not awake. */
static inline uint32_t index_of(const body_set *bodies, zoe_body_id id) {
    uint32_t at = zoe__lower_bound(bodies->awake, bodies->count, id, 0);
    return at < bodies->count && bodies->awake[at].id == id ? at : NO_INDEX;
}

/* NULL if it is not resting. */
static inline const body *find_resting(const body_set *bodies, zoe_body_id id) {
    const resting_body *record = resting_of(zoe__tree_find(bodies->resting, KEY_MINOR, 0, id));
    return record ? &record->body : NULL;
}

/* Awake or resting; NULL for the boundary. */
static inline const body *find_body(const body_set *bodies, zoe_body_id id) {
    uint32_t at = index_of(bodies, id);
    return at != NO_INDEX ? &bodies->awake[at] : find_resting(bodies, id);
}

#endif
