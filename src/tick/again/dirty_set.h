/* The bodies that must take a tick again. A dirty one may end otherwise than it did. A bystander
 * cannot, since nothing pushes it, but it is awake and near a dirty one, so it goes along. Running
 * out of memory in any of these only marks the scratch as failed. */
#ifndef ZOE_TICK_AGAIN_DIRTY_SET_H
#define ZOE_TICK_AGAIN_DIRTY_SET_H

#include "tick/again/timelines.h"

enum standing {
    IS_DIRTY = 1,
    IS_BYSTANDER = 2,
    WOKE_THEN = 4 /* It rested after the edits, and the tick woke it. */
};

typedef struct dirty_set {
    const timelines *of;
    arena *scratch;
    uint8_t *standings;        /* By body, of those that are awake now... */
    struct other_body *others; /* ...and a hash table for any others. */
    uint32_t other_count, other_room;
    uint32_t cast_size; /* How many of the awake are dirty or bystanders. */
    list bodies;        /* Of the ids of the dirty, as they became so. */
    uint32_t followed;  /* So many of those have had their links followed. */
    list joints;        /* Of ids, which may repeat. */
    /* A whole tick costs nothing for what rests, or was awake only then, and a part does. This is
     * what may yet be spent on those, in the units of work_of. */
    int64_t budget;
} dirty_set;

enum {
    COST_OF_A_LEAF = 1,  /* To look at one. */
    COST_OF_A_GRAFT = 12 /* Of a body that is not awake now, with its zones. */
};

dirty_set zoe__no_dirt(const workspace *work, const timelines *of);

/* Its index among the bodies that are awake now, or NO_INDEX. */
uint32_t zoe__index_now(const dirty_set *set, zoe_body_id id);

/* These take that index. */
uint32_t zoe__standing(const dirty_set *set, zoe_body_id id, uint32_t index);
void zoe__add_standing(dirty_set *set, zoe_body_id id, uint32_t index, enum standing added);

static inline void make_dirty(dirty_set *set, zoe_body_id id) {
    zoe__add_standing(set, id, zoe__index_now(set, id), IS_DIRTY);
}

/* Takes in what joints, sensors' overlaps and the rings of sleepers tie to the dirty bodies. */
void zoe__follow_links(dirty_set *set);

/* A sleeper that a run wakes brings its joints, whose other ends must be there. So this makes a
 * bystander of each awake body that has a resting joint. */
void zoe__add_anchors(dirty_set *set);

dirty_ids zoe__sort_dirt(const dirty_set *set);

/* Past this, a whole tick is quicker than finding the bounds of a part and splicing it in. */
static inline bool is_too_dirty(const dirty_set *set, uint64_t cast_size) {
    return 3 * cast_size > 2 * (uint64_t)set->of->now->count;
}

static inline bool can_go_on(const dirty_set *set) {
    return set->budget >= 0 && !set->scratch->failed && !is_too_dirty(set, set->cast_size);
}

static inline bool can_spend(dirty_set *set, int64_t cost) {
    set->budget -= cost;
    return can_go_on(set);
}

#endif
