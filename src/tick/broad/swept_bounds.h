/* Sweep bounds: where each body may get to in this step, if nothing strikes it. */
#ifndef ZOE_TICK_BROAD_SWEPT_BOUNDS_H
#define ZOE_TICK_BROAD_SWEPT_BOUNDS_H

#include "geometry/swing.h"
#include "tick/forces/forces.h"

typedef struct swept_bounds {
    quad_bounds extent; /* Relative to its origin. */
    quad travel;        /* Of its centre of mass, at its present velocity. [3] is its length. */
    /* What its acceleration adds. [3] is the most that its spin, and any leeway for a blow, may
     * add. */
    quad fall;
} swept_bounds;

/* A tag is a body's index, shifted, with these bits. */
enum {
    TAG_PASSIVE = 1,
    TAG_SENSOR = 2,
    TAG_SHIFT = 2
};

/* By body. */
typedef struct bounds_set {
    const swept_bounds *items;
    /* For the spatial hash. These two last only until the pairs are found. */
    const quad_bounds *boxes; /* In one frame. They meet wherever the extents do. */
    const uint32_t *tags;
    uint32_t count, passive_count; /* The second is of those that contacts do not push. */
    bool any_sensor, any_soft;
} bounds_set;

zoe_status zoe__sweep_bounds(const workspace *work, const step_laws *laws, const body_set *bodies,
                             const body_forces *forces, bounds_set *bounds);

/* What that phase would find for one body, such as a resting one. */
swept_bounds zoe__sweep_body(const step_laws *laws, const body *b);

/* The most that a body's spin may bring its surface nearer to anything in this step, if it turns
 * about its shape's own centre. */
ALWAYS_INLINE float shape_swing(const step_laws *laws, const body *b) {
    const zoe_shape *shape = b->traits->shape;
    return min_f(swing_of(shape, &b->rotation, starting_spin(laws, b) * laws->dt), shape->sweep);
}

/* The same about its centre of mass. */
ALWAYS_INLINE float rim_swing(const step_laws *laws, const body *b) {
    float swing = shape_swing(laws, b);
    if (b->traits->eccentricity > 0)
        swing += min_f(quad_length(starting_spin(laws, b)) * laws->dt, 2) * b->traits->eccentricity;
    return swing;
}

static inline float travel_length(const swept_bounds *bounds) {
    return bounds->travel[3];
}
static inline float spin_travel(const swept_bounds *bounds) {
    return bounds->fall[3];
}

#endif
