/* What may differ between two worlds, found without visiting what they share. In each pair here,
 * side 0 is of the first world and side 1 of the second. */
#ifndef ZOE_WORLD_CHANGES_H
#define ZOE_WORLD_CHANGES_H

#include "world/world.h"

/* One id. A side that lacks it has NULL, as has the record of one where it is awake. */
typedef struct body_sides {
    zoe_body_id id;
    const body *bodies[2];
    const resting_body *records[2];
} body_sides;

typedef struct body_changes {
    const zoe_world *worlds[2];
    uint32_t next[2];
    unshared_walk resting;
} body_changes;

void zoe__body_changes_start(body_changes *walk, const zoe_world *first, const zoe_world *second);
/* The next id that is awake in either world, or whose record they do not share; or false. */
bool zoe__body_changes_next(body_changes *walk, body_sides *found);

/* Whether all that is hashed is equal: state, traits and contacts. */
bool zoe__bodies_equal(const body *a, const body *b);

/* The same for two records, either of which may be NULL. */
static inline bool records_equal(const resting_body *a, const resting_body *b) {
    return a && b && a->next == b->next && zoe__bodies_equal(&a->body, &b->body);
}

static inline bool body_sides_equal(const body_sides *of) {
    return of->records[0] || of->records[1]
               ? records_equal(of->records[0], of->records[1])
               : of->bodies[0] && of->bodies[1] && zoe__bodies_equal(of->bodies[0], of->bodies[1]);
}

/* The same for two leaves of `overlaps` with one key, and for two records of one joint. */
static inline bool overlaps_equal(const tree_leaf *a, const tree_leaf *b) {
    return a && b && ((const overlap *)a)->major_is_sensor == ((const overlap *)b)->major_is_sensor;
}

static inline bool joint_records_equal(const joint_record *a, const joint_record *b) {
    if (!a || !b || a == b)
        return a && b;
    return memcmp((const char *)&a->spec, (const char *)&b->spec, sizeof a->spec) == 0 &&
           (extras_of(a) == extras_of(b) ||
            memcmp((const char *)extras_of(a), (const char *)extras_of(b), sizeof(joint_extras)) ==
                0);
}

typedef struct joint_sides {
    zoe_joint_id id;
    const joint_record *records[2]; /* NULL on a side that lacks it, as is the state. */
    const joint_state *states[2];
    bool resting[2];
} joint_sides;

bool zoe__joint_sides_equal(const joint_sides *of);

typedef struct joint_changes {
    const joint_set *sets[2];
    uint32_t next[2];
    unshared_walk records, resting;
} joint_changes;

void zoe__joint_changes_start(joint_changes *walk, const joint_set *first, const joint_set *second);
/* The next joint that is awake in either set, or that they do not share; or false. */
bool zoe__joint_changes_step(joint_changes *walk, joint_sides *found);
/* The next of those that differs in any bit, or in being asleep; or false. */
bool zoe__joint_changes_next(joint_changes *walk, joint_sides *found);

/* A stream's counter is 0 in a world that has not seen it. */
typedef struct mark_sides {
    uint64_t stream, counters[2];
    uint32_t next[2];
} mark_sides;

/* The next stream whose counters differ; or false. `found` starts as zeros. */
bool zoe__next_mark_change(const zoe_world *first, const zoe_world *second, mark_sides *found);

#endif
