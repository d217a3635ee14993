/* A world that is being made from another.
 *
 * Its awake bodies are the old world's own array until a copy is needed. The first few that are
 * written to are lifted out of it, so that one copy both takes in their changes and drops the dead.
 * Bodies that are spawned or woken wait in a side list, and removed ones are only marked, until a
 * merge makes the array dense and sorted again. Running out of memory marks the engine's scratch as
 * failed. */
#ifndef ZOE_WORLD_DRAFT_H
#define ZOE_WORLD_DRAFT_H

#include "base/engine.h"
#include "base/list.h"
#include "world/tree_gather.h"
#include "world/world.h"

enum {
    FEW_TRAITS = 8
};

/* A few different traits; or, if `count` is over FEW_TRAITS, more than it has kept. */
typedef struct few_traits {
    uint32_t count;
    const traits *items[FEW_TRAITS];
} few_traits;

/* A body whose impulses may no longer balance, as it was before that. */
typedef struct upset {
    zoe_body_id id;
    uint64_t shape; /* Its hash. */
    zoe_pose pose;
    bool blown_up; /* None of its impulses means anything. */
} upset;

/* A joint whose limits, motor or spring may now give less than they did. */
typedef struct loosened_joint {
    zoe_joint_id id;
    joint_tuning old;
    uint32_t
        axes; /* A bit for each zoe_axis that may. A ball joint's drive and friction set all. */
} loosened_joint;

/* An event that tells only of one body, in a fifth of the room. */
typedef struct notice {
    zoe_body_id id;
    zoe_event_kind kind;
} notice;

typedef struct draft {
    zoe_engine *engine;
    const zoe_world *before;
    zoe_world *world;
    const body *bodies; /* By id. Their contacts are still in `before`. */
    uint32_t count;
    body *own; /* The new world's array, once it has one. */
    uint32_t guess;
    list added;            /* Of body. */
    uint32_t *added_slots; /* A hash table from id to 1 + an index into `added`. */
    uint32_t slot_count;
    uint32_t indexed; /* How many of `added` are in the table. A search adds the rest. */
    list dead;        /* Of indices into `bodies`. */
    body *lifted;     /* Until there is an `own`: what has become of each of `dead`. */
    list events;      /* Of zoe_event, in any order. */
    list notices;     /* Of notice: more events. */
    list joint_news;  /* See draft_joints.h. */
    list upsets;      /* Of upset, as they happened. */
    list loosened;    /* Of loosened_joint. */
    list made_traits;
    const traits **known_traits; /* A hash table, through which like bodies share. */
    size_t traits_slots;
    few_traits gained, lost;   /* By some awake body. */
    bool any_fresh;            /* Some body has lost its contacts to an edit. */
    bool any_drowsy;           /* Some body has had MARK_DROWSY. */
    const tree_node *laid;     /* A reference that keeps the records of those bodies alive. */
    list ranges;               /* Of body_range. */
    struct soft_run *soft_run; /* See soft/edits.h. */
    zoe_body_id soft_run_id;
    /* A body was lost or blew up, which reaches further than any range tells. */
    bool erratic;
    uint32_t expected_contacts, expected_particle_contacts; /* Guesses. */
} draft;

zoe_status zoe__draft_start(draft *d, zoe_engine *engine, const zoe_world *before);

/* Publishes the world if `status` is ZOE_OK, and otherwise discards it. */
zoe_status zoe__draft_finish(draft *d, zoe_status status, zoe_world **after);

void zoe__draft_discard(draft *d);

static inline bool draft_failed(const draft *d) {
    return d->engine->scratch.failed;
}
static inline void draft_require(const draft *d, bool succeeded) {
    d->engine->scratch.failed |= !succeeded;
}

/* A pointer from these lasts until the next call that wakes, adds or touches a body. */

/* The body, awake or resting, or NULL. */
const body *zoe__draft_peek(draft *d, zoe_body_id id);
/* The body, woken and writable; NULL if it is absent or memory ran out. */
body *zoe__draft_touch(draft *d, zoe_body_id id);

void zoe__draft_add(draft *d, const body *b);
/* Room to add bodies in, or NULL. The caller fills it, and notes their traits. */
body *zoe__draft_extend(draft *d, uint32_t count);
/* `b` is from zoe__draft_touch, or is in `own`. */
void zoe__draft_remove(draft *d, body *b);
/* The same for bodies of `own`, by index. The caller gives them MARK_DEAD. */
void zoe__draft_remove_many(draft *d, const uint32_t *indices, uint32_t count);
/* Wakes the island of a resting body; does nothing for any other id. */
void zoe__draft_wake(draft *d, zoe_body_id id);
/* The same for each of many ids, which may repeat. `id_at` is called on any worker. */
typedef zoe_body_id (*id_fn)(const void *items, uint32_t index);
void zoe__draft_wake_each(draft *d, id_fn id_at, const void *items, uint32_t count);
/* The same for each record of a tree that passes a filter. */
void zoe__draft_wake_where(draft *d, const tree_node *records, leaf_filter filter);
/* Makes `bodies` whole, and a tick's indices into it valid. */
zoe_status zoe__draft_merge(draft *d);

/* Gives the new world an array of its own. Indices into `bodies` may change. */
bool zoe__draft_own(draft *d);

/* Traits that last as long as the draft, or NULL. */
const traits *zoe__draft_traits(draft *d, const body_props *props, const zoe_shape *shape);

/* Notes that an awake body has swapped its traits. NULL stands for arriving or leaving. */
void zoe__draft_change_traits(draft *d, const traits *old, const traits *changed);

/* The same for more bodies than are worth looking at. */
static inline void draft_change_many_traits(draft *d) {
    d->gained.count = FEW_TRAITS + 1;
}

static inline upset upset_as_is(const body *b) {
    return (upset){b->id, b->traits->shape->hash, {b->position, b->rotation}, false};
}

static inline void draft_upset(draft *d, const body *b) {
    const upset was = upset_as_is(b);
    list_add(&d->engine->scratch, &d->upsets, &was, sizeof was);
}

/* The same for each end of a joint that is still there. */
void zoe__draft_upset_ends(draft *d, const joint_spec *spec);

static inline zoe_event event_of(zoe_event_kind kind, uint64_t a, uint64_t b) {
    return (zoe_event){.kind = kind, .a = a, .b = b};
}

/* The same with the lower id first. */
static inline zoe_event pair_event(zoe_event_kind kind, uint64_t a, uint64_t b) {
    return a < b ? event_of(kind, a, b) : event_of(kind, b, a);
}

static inline void draft_report(draft *d, zoe_event event) {
    list_add(&d->engine->scratch, &d->events, &event, sizeof event);
}

/* Gives the new world the reported events, the notices and the `given` ones, sorted. */
void zoe__draft_publish_events(draft *d, const zoe_event *given, uint32_t count);

/* A fingerprint, never 0, of the world and the edits that a tick is given. Of a very long list it
 * takes only the length and the two ends, so that it costs a tick nothing. */
uint64_t zoe__cause_of(const zoe_world *before, const zoe_edits *edits);

void zoe__draft_note_ranges(draft *d, const body_range *ranges, uint32_t count);
/* Gives the new world its cause and the ranges. */
void zoe__draft_publish_origin(draft *d, uint64_t cause);

#endif
