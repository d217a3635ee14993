/* What the phases of one tick hand to each other. Every array is scratch, and is indexed by a
 * body's place in the awake array unless it says otherwise. */
#ifndef ZOE_TICK_TICK_H
#define ZOE_TICK_TICK_H

#include "base/sort.h"
#include "world/draft.h"

/* Bodies in one item of a parallel pass, and of one that does little for each. */
enum {
    BODY_GRAIN = 256,
    LIGHT_GRAIN = 1024
};

/* Where a body may get to in this tick. */
typedef struct reach {
    quad_bounds extent; /* Relative to its origin. */
    quad travel;        /* Of its centre of mass, at its present velocity. [3] is its length. */
    quad fall;          /* What its acceleration adds. [3] is the most that its spin may add. */
} reach;

static inline float reach_distance(const reach *r) {
    return r->travel[3];
}
static inline float reach_swing(const reach *r) {
    return r->fall[3];
}

/* What a tick learns about a body. Several workers may set these, but none clears one. */
enum body_note {
    NOTE_LIVELY = 1,    /* One of its contacts is not at rest. On a root: one of the island's. */
    NOTE_EMBEDDED = 2,  /* It is being pushed out of a deep overlap. */
    NOTE_STRUCK = 4,    /* Something is running into it. */
    NOTE_EVENTFUL = 8,  /* Its contacts may have raised events. */
    NOTE_RESTLESS = 16, /* It may not sleep. On a root: the island may not. */
    NOTE_IN_CLUMP = 32, /* It is embedded, or a partner is. */
    NOTE_LOST = 64,     /* It has left the supported range. */
    NOTE_JOINTED = 128, /* It has a joint, and so turns in every substep. */
    /* These are as its traits and marks say. */
    NOTE_DRAGGED = 256,
    NOTE_IN_MEDIUM = 512,
    NOTE_PARTICLE = 1024,
    NOTE_RENEWED = 2048,   /* It has MARK_FRESH or MARK_LIGHTENED, which lie in a colder line. */
    NOTE_UNFINISHED = 4096 /* It has moved, but publishing has more to do to it. */
};

/* The contacts and touches that a body owns, as ranges of the new world's arrays. */
typedef struct holdings {
    uint32_t first_contact, contact_count;
    uint32_t first_touch, particle_contact_count;
} holdings;

/* What only this tick needs to know about a contact. */
typedef struct contact_link {
    uint32_t partner; /* Its index, or NO_INDEX if contacts do not push it. */
    uint32_t kind;    /* A row_kind. */
    float approach;   /* After the substeps: the speed of a hit, or 0. */
} contact_link;

/* The same for a touch. */
typedef struct touch_link {
    quad offset; /* [3] is the sum of the radii. */
} touch_link;

typedef struct tick {
    zoe_engine *engine;
    draft *draft;
    const struct kernels *kernels;
    const zoe_settings *settings;
    float dt; /* The tick, in seconds. */
    float h;  /* The substep. */
    quad gravity, wind;
    uint32_t locks; /* That bind every body. */
    const body *bodies;
    uint32_t count;

    /* From find pairs. */
    reach *reach;
    _Atomic uint16_t *notes;
    atomic_uint *roots;   /* A forest of islands, in which each root is the lowest index. */
    atomic_uint *weights; /* Zeroed, for weighing the islands. */
    quad_bounds *boxes;   /* The same extents about one origin, until the pairs are found. */
    uint32_t *tags;       /* For those: see pair_grid.h. */
    atomic_bool awake_sensors;
    groups pairs; /* Each body's group is its partners' indices, in order; one may repeat. */

    /* From link joints; see joint_links.h. The arrays are by joint, and NULL if none is awake. */
    joint *joints; /* The new world's. */
    struct joint_link *joint_links;
    uint32_t *joint_keys;     /* Each one's owner, or NO_INDEX. */
    groups joint_owners;      /* By body. */
    atomic_bool joints_leave; /* Some joint has broken, or has no owner. */

    /* From make contacts. */
    holdings *holdings;
    contact *contacts;
    particle_contact *touches;
    contact_link *links;     /* By contact. */
    touch_link *touch_links; /* By touch. */

    /* From route deltas: a body's place in the solver, or NO_INDEX if nothing constrains it. */
    uint32_t *ranks;
} tick;

static inline uint16_t notes_of(const tick *t, uint32_t index) {
    return atomic_load_explicit(&t->notes[index], memory_order_relaxed);
}

static inline bool has_note(const tick *t, uint32_t index, uint16_t notes) {
    return (notes_of(t, index) & notes) != 0;
}

static inline void add_note(const tick *t, uint32_t index, uint16_t notes) {
    if (notes & ~notes_of(t, index))
        atomic_fetch_or_explicit(&t->notes[index], notes, memory_order_relaxed);
}

/* Valid once the deltas are routed. */
static inline uint32_t island_of(const tick *t, uint32_t index) {
    return atomic_load_explicit(&t->roots[index], memory_order_relaxed);
}

static inline void each_body(const tick *t, zoe_job_fn run, void *job) {
    zoe__pmap(&t->engine->team, t->count, BODY_GRAIN, run, job);
}

/* The body, awake or resting, as the tick began; NULL for the limit. */
static inline const body *tick_body(const tick *t, zoe_body_id id) {
    uint32_t at = zoe__lower_bound(t->bodies, t->count, id, 0);
    if (at < t->count && t->bodies[at].id == id)
        return &t->bodies[at];
    const resting_body *record = world_resting(t->draft->world, id);
    return record ? &record->body : NULL;
}

ALWAYS_INLINE uint32_t locks_of(const tick *t, const body *b) {
    return b->traits->props.locks | t->locks;
}

/* A body's velocity and spin as the tick starts. */
ALWAYS_INLINE quad starting_velocity(const tick *t, const body *b) {
    return free_part(load_quad(b, offsetof(body, velocity)),
                     b->marks & MARK_ARRIVED ? LINEAR_LOCKS : locks_of(t, b));
}

ALWAYS_INLINE quad starting_spin(const tick *t, const body *b) {
    return free_part(load_quad(b, offsetof(body, spin)),
                     b->marks & MARK_ARRIVED ? LINEAR_LOCKS : locks_of(t, b) >> 3);
}

/* From gravity and forces. */
ALWAYS_INLINE quad acceleration_of(const tick *t, const body *b) {
    quad force = load_quad(b, offsetof(body, force)) + load_quad(b, offsetof(body, next_force));
    return free_part(t->gravity * b->traits->gravity_factor + force * b->traits->inverse_mass,
                     locks_of(t, b));
}

ALWAYS_INLINE quad torque_on(const body *b) {
    return LOAD_VECTOR(&b->traits->props, torque) + LOAD_VECTOR(b, next_torque);
}

/* The phases, in order. */
void zoe__tick_start(tick *t, draft *d);
zoe_status zoe__find_reach(tick *t);
zoe_status zoe__wake_touched(tick *t);
zoe_status zoe__find_pairs(tick *t);
zoe_status zoe__make_contacts(tick *t);
/* Leaves in `pairs` only those that a sensor may sense, once each; the rest become NO_INDEX. */
void zoe__sift_sensor_pairs(tick *t);
/* Route deltas and the substeps are in solver.h, and moving the bodies in move_bodies.h. */
zoe_status zoe__publish(tick *t);

reach zoe__reach_of(const tick *t, const body *b);

#endif
