/* One body as a world stores it, with the contacts that it owns.
 *
 * A pair's contacts belong to one of its bodies: the one that contacts push, or the lower id if
 * they push both. So they move with that body into sleep and out of it, and the next tick finds
 * them without a search. */
#ifndef ZOE_WORLD_BODY_H
#define ZOE_WORLD_BODY_H

#include "geometry/manifold.h"
#include "world/traits.h"

enum contact_flag {
    CONTACT_TOUCHING = 1, /* It pushed or overlapped in the latest tick. */
    CONTACT_KEPT = 2,     /* `cache` is set, so the manifold can be kept while the pair rests. */
    CONTACT_EMBEDDED = 4  /* It began as a deep overlap, as when bodies spawn inside each other. */
};

typedef struct contact_point {
    vec3 arm; /* From the owner's centre of mass. */
    float gap;
} contact_point;

/* The pair as it was when its manifold was made. */
typedef struct manifold_cache {
    float gaps[MANIFOLD_POINTS]; /* 0 past the count. */
    quat rotation, partner_rotation;
} manifold_cache;

#define OVERLAP_UNIT 1e-6F

/* A manifold and its impulses, in the world's axes. No padding. Points past `count`, and the cache
 * without CONTACT_KEPT, are unset. The kernels load it four floats at a time. */
typedef struct contact {
    zoe_body_id partner;
    uint32_t part, partner_part;
    vec3 normal; /* Towards the partner. */
    uint8_t count, flags;
    uint16_t
        overlap; /* The deepest that the solver left, in OVERLAP_UNITs, up to the most that fits. */
    vec3 offset; /* From the owner's centre of mass to the partner's, when the arms were taken. */
    float friction;
    vec3 tangent_impulse; /* Friction's impulse on the partner in one substep. */
    float restitution;
    vec3 angular_impulse;                   /* The same for twist and rolling resistance. */
    float total_impulse;                    /* The normal impulse of the whole tick. */
    float normal_impulses[MANIFOLD_POINTS]; /* In one substep; 0 past the count. */
    float steady_impulse[4]; /* The part of friction that does not fade, and of the twist. */
    contact_point points[MANIFOLD_POINTS];
    manifold_cache cache;
} contact;

/* The mean of its arms. */
static inline vec3 contact_middle(const contact *c) {
    vec3 sum = c->points[0].arm;
    for (uint32_t k = 1; k < c->count; k++)
        sum = v3_add(sum, c->points[k].arm);
    return v3_scale(sum, 1 / (float)c->count);
}

static inline float contact_least_gap(const contact *c) {
    float least = c->points[0].gap;
    for (uint32_t k = 1; k < c->count; k++)
        least = min_f(least, c->points[k].gap);
    return least;
}

/* Two particles near each other. */
typedef struct particle_contact {
    zoe_body_id partner;
    float impulse;
    uint32_t index; /* Of the partner, during the tick that made this. It is not state. */
} particle_contact;

enum body_mark {
    MARK_DISTURBED = 1, /* An edit has moved or altered it since the latest tick. */
    MARK_TARGETED = 2,  /* Its velocity leads to a kinematic target... */
    MARK_ARRIVED = 4,   /* ...which it has reached, so it stops unless told otherwise. */
    STORED_MARKS = 15,  /* Older files may have 8 as well, which means nothing now. */
    /* These exist only while a world is being made. */
    MARK_FRESH = 16, /* Contacts that name its id were with some earlier body. */
    MARK_DEAD = 32,
    MARK_WOKEN = 64,
    MARK_DROWSY = 128 /* It is to start asleep once the edits are made. */
};

/* At each level an island has twice the substeps of the one before, or twice the inner ticks. */
enum {
    EFFORT_LEVELS = 7,
    MOST_INNER_LEVEL = 5
};

/* A body's state. Each row is (type, member, options), as in fields.h. A GIVEN member is also in
 * zoe_body_desc, which has its default; an OWN member starts at zero. Add at the end. */
#define BODY_STATE(GIVEN, OWN)                                                                     \
    OWN(U64, id, FINITE)                                                                           \
    GIVEN(POSITION, position, WITHIN(ZOE_MAX_POSITION))                                            \
    GIVEN(ROTATION, rotation, FINITE)                                                              \
    GIVEN(VEC3, velocity, WITHIN(ZOE_MAX_SPEED))                                                   \
    GIVEN(VEC3, spin, WITHIN(ZOE_MAX_SPEED))                                                       \
    OWN(U32, marks, RANGE(0, STORED_MARKS))                                                        \
    GIVEN(VEC3, force, WITHIN(MAX_FORCE))                                                          \
    OWN(VEC3, next_force, WITHIN(MAX_FORCE))           /* For the next tick only... */             \
    OWN(VEC3, next_torque, WITHIN(MAX_FORCE))          /* ...as is this. */                        \
    OWN(FLOAT, rest_time, FINITE)                      /* How long it has been slow. */            \
    OWN(FLOAT, trend, FINITE)                          /* An acceleration... */                    \
    OWN(FLOAT, trend_time, FINITE)                     /* ...and how long it has held. */          \
    OWN(U8, effort_level, RANGE(0, EFFORT_LEVELS - 1)) /* That it asks of its island... */         \
    OWN(U8, effort_ticks, RANGE(0, 255))               /* ...and a count towards changing it. */   \
    OWN(U8, spent_level, RANGE(0, EFFORT_LEVELS - 1 + MOST_INNER_LEVEL)) /* That it last had... */ \
    OWN(U8, inner_level, RANGE(0, MOST_INNER_LEVEL)) /* ...of which this much was inner ticks. */

typedef struct body {
    const traits *traits;
    const contact *contacts;                   /* By partner id. */
    const particle_contact *particle_contacts; /* By partner id. */
    uint32_t contact_count, particle_contact_count;
    BODY_STATE(DECLARE_FIELD, DECLARE_FIELD)
} body;

static inline bool body_is_static(const body *b) {
    return b->traits->props.motion == ZOE_MOTION_STATIC;
}
static inline bool body_is_particle(const body *b) {
    return b->traits->props.motion == ZOE_MOTION_PARTICLE;
}
static inline bool body_is_still(const body *b) {
    return v3_is_zero(b->velocity) && v3_is_zero(b->spin);
}

/* Of a sleeper: whether it has slept since it was spawned, and so has no contacts. */
static inline bool started_asleep(const body *sleeper) {
    return sleeper->marks & MARK_DISTURBED;
}

/* From the origin to the centre of mass. */
static inline vec3 body_center_arm(const body *b) {
    return b->traits->off_center ? quat_rotate(b->rotation, b->traits->center) : v3_all(0);
}

static inline dvec3 body_center(const body *b) {
    return dv3_add(b->position, body_center_arm(b));
}

static inline placed_shape body_placed(const body *b) {
    return (placed_shape){b->traits->shape, b->position, b->rotation};
}

/* Whether two bodies' shapes are within `reach` of each other. */
bool zoe__bodies_are_near(const body *a, const body *b, float reach);

/* Whether a one-way body is solid where its surface has this outward normal. */
bool zoe__faces_solid_side(const body *b, vec3 normal);

/* Of a vehicle's wheels, relative to its origin. */
static inline aabb wheel_bounds(const body *b) {
    const body_props *props = &b->traits->props;
    return zoe__turn_bounds((aabb){props->wheels_low, props->wheels_high}, b->rotation);
}

/* Of its shape and any wheels, in the world's coordinates, rounded outward. */
static inline aabb body_bounds(const body *b, float margin) {
    aabb box = zoe__shape_bounds(b->traits->shape, b->rotation);
    return aabb_at(b->position,
                   aabb_grow(b->traits->wheeled ? aabb_union(box, wheel_bounds(b)) : box, margin));
}

static inline zoe_body_state body_state(const body *b) {
    return (zoe_body_state){b->position, b->rotation, b->velocity, b->spin};
}

/* The zoe_lock bits in force. They bind only what contacts push. */
static inline uint32_t body_locks(const body *b, const zoe_settings *settings) {
    return b->traits->props.locks | (settings->planar ? PLANAR_LOCKS : 0);
}

/* Zeroes the components named by the three low bits of `locks`. */
static inline vec3 without_locked(vec3 v, uint32_t locks) {
    return v3(locks & 1 ? 0 : v.x, locks & 2 ? 0 : v.y, locks & 4 ? 0 : v.z);
}

ALWAYS_INLINE quad free_part(quad v, uint32_t locks) {
    static const quad_mask free_axes[8] = {{-1, -1, -1}, {0, -1, -1}, {-1, 0, -1}, {0, 0, -1},
                                           {-1, -1, 0},  {0, -1, 0},  {-1, 0, 0},  {0, 0, 0}};
    return quad_where(free_axes[locks & 7], v);
}

/* A square root of the inverse inertia: the matrix M, by rows, for which a torque's impulse t
 * changes the spin by transpose(M) M t. The solver works with M t, and so needs no matrix. */
mat3 zoe__body_spin_root(const body *b, uint32_t locks);

/* The s for which transpose(M) s is the body's spin, less what is locked. */
vec3 zoe__body_scaled_spin(const body *b, uint32_t locks, const mat3 *root);

/* Of the body, its traits and its contacts. */
uint64_t zoe__body_hash(const body *b);

#endif
