/* The four per-body passes of a substep. Each adds to one change of velocity, and the last applies
 * it. They are inlined back to back, so the change never leaves a register. */
#ifndef ZOE_TICK_BODY_PASSES_H
#define ZOE_TICK_BODY_PASSES_H

#include "tick/solver.h"

/* Sums the slots of ROUTE_BODIES bodies, each in its own order. Returns the next routes. */
ALWAYS_INLINE const uint32_t *merge_collisions(const octet *slots, const uint32_t *routes,
                                               octet sums[ROUTE_BODIES]) {
    UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) sums[k] = octet_zero();
    for (uint32_t depth = *routes++; depth > 0; depth--, routes += ROUTE_BODIES) {
        UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) sums[k] =
            octet_add(sums[k], slots[routes[k]]);
    }
    return routes;
}

/* Adds their touches' slots, which move no spin. */
ALWAYS_INLINE const uint32_t *merge_touches(const quad *slots, const uint32_t *routes,
                                            octet sums[ROUTE_BODIES]) {
    if (*routes == 0)
        return routes + 1;
    quad pushes[ROUTE_BODIES] = {0};
    for (uint32_t depth = *routes++; depth > 0; depth--, routes += ROUTE_BODIES) {
        UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) pushes[k] += slots[routes[k]];
    }
    UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) sums[k] =
        octet_add(sums[k], octet_join(pushes[k], (quad){0}));
    return routes;
}

/* `medium` may be NULL in these two. */
ALWAYS_INLINE octet apply_gravity(const body_drive *drive, const body_medium *medium,
                                  octet change) {
    change = octet_add(change, drive->gravity);
    if (medium && medium->falls &&
        v3_dot(quad_xyz(octet_linear(drive->velocity)), medium->down) > 0)
        change = octet_add(change, octet_of(medium->fall, v3_all(0)));
    return change;
}

/* Linear drag is the exact solution under a steady push, and quadratic drag is implicit, so that
 * terminal speeds do not depend on the substep. */
ALWAYS_INLINE octet apply_friction(const body_drive *drive, const body_medium *medium,
                                   octet change) {
    if (!medium)
        return change;
    octet airspeed = octet_sub(drive->velocity, octet_of(medium->wind, v3_all(0)));
    octet kept = octet_join(quad_all(medium->kept), quad_all(medium->spin_kept));
    octet lost = octet_join(quad_all(medium->lost), quad_all(medium->spin_lost));
    change = octet_add(octet_mul(change, kept), octet_mul(airspeed, lost));
    if (medium->quadratic > 0) {
        quad air = octet_linear(airspeed);
        float x = medium->quadratic * v3_length(quad_xyz(air));
        change = octet_join((octet_linear(change) - air * x) / (1 + x), octet_angular(change));
    }
    return change;
}

/* New velocity, then new position. The same change is predicted again: that is the warm start. */
ALWAYS_INLINE void merge_vectors(octet change, float h, bool last, body_drive *drive,
                                 solver_body *out) {
    octet velocity = octet_add(drive->velocity, change);
    drive->velocity = velocity;
    out->moved = octet_add(out->moved, octet_scale(velocity, h));
    out->predicted = last ? velocity : octet_add(velocity, change);
}

#endif
