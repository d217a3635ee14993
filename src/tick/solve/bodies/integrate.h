/* The four per-body passes of a substep. Each adds to one change of velocity, and the last applies
 * it. They are inlined back to back, so the change never leaves a register. */
#ifndef ZOE_TICK_SOLVE_BODIES_INTEGRATE_H
#define ZOE_TICK_SOLVE_BODIES_INTEGRATE_H

#include "tick/solve/shared/context.h"

ALWAYS_INLINE const void *slot_at(const void *slots, uint32_t slot) {
    return (const char *)slots + (size_t)slot * SLOT_UNIT;
}

/* Sums the slots of ROUTE_BODIES bodies, each in its own order. Returns the next routes. */
ALWAYS_INLINE const uint32_t *merge_collisions(const void *slots, const uint32_t *routes,
                                               octet sums[ROUTE_BODIES]) {
    UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) sums[k] = octet_zero();
    for (uint32_t depth = *routes++; depth > 0; depth--, routes += ROUTE_BODIES) {
        UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) sums[k] =
            octet_add(sums[k], *(const octet *)slot_at(slots, routes[k]));
    }
    return routes;
}

/* The same for their slots that move no spin. */
ALWAYS_INLINE const uint32_t *merge_linear_slots(const void *slots, const uint32_t *routes,
                                                 quad sums[ROUTE_BODIES]) {
    UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) sums[k] = quad_all(0);
    for (uint32_t depth = *routes++; depth > 0; depth--, routes += ROUTE_BODIES) {
        UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) sums[k] +=
            *(const quad *)slot_at(slots, routes[k]);
    }
    return routes;
}

/* The same in a planar world. The sums are pairs, in the order of a planar_dynamics. */
ALWAYS_INLINE const uint32_t *merge_planar_slots(const void *slots, const uint32_t *routes,
                                                 octet *sums) {
    quad even = quad_all(0);
    quad odd = quad_all(0);
    for (uint32_t depth = *routes++; depth > 0; depth--, routes += ROUTE_BODIES) {
        even += load_pairs(slot_at(slots, routes[0]), slot_at(slots, routes[2]));
        odd += load_pairs(slot_at(slots, routes[1]), slot_at(slots, routes[3]));
    }
    *sums = octet_join(even, odd);
    return routes;
}

/* One body's pair out of such an octet, as a vector. */
ALWAYS_INLINE quad planar_pair(octet pairs, uint32_t body) {
    quad half = body % 2 ? octet_angular(pairs) : octet_linear(pairs);
    return quad_pairs(body / 2 ? QUAD_SHUFFLE(half, 2, 3, 2, 3) : half, quad_all(0));
}

ALWAYS_INLINE const uint32_t *skip_routes(const uint32_t *routes) {
    return routes + 1 + (size_t)*routes * ROUTE_BODIES;
}

/* `drag` and `medium` may be NULL in these two. */
ALWAYS_INLINE octet apply_gravity(const body_dynamics *dynamics, const body_medium *medium,
                                  octet change) {
    change = octet_add(change, dynamics->gravity);
    if (medium && medium->falls &&
        v3_dot(quad_xyz(octet_linear(dynamics->velocity)), medium->down) > 0)
        change = octet_add(change, octet_of(medium->fall, v3_all(0)));
    return change;
}

/* Linear drag is the exact solution under a steady push, and quadratic drag is implicit, so that
 * terminal speeds do not depend on the substep. */
ALWAYS_INLINE octet apply_friction(const body_dynamics *dynamics, const body_drag *drag,
                                   const body_medium *medium, octet change) {
    if (drag)
        change = octet_add(octet_mul(change, OCTET_SHUFFLE(*drag, *drag, 0, 0, 0, 0)),
                           octet_mul(dynamics->velocity, OCTET_SHUFFLE(*drag, *drag, 1, 1, 1, 1)));
    if (medium && medium->quadratic > 0) {
        quad air = octet_linear(dynamics->velocity) - quad_of(medium->wind, 0);
        float x = medium->quadratic * v3_length(quad_xyz(air));
        change = octet_join((octet_linear(change) - air * x) / (1 + x), octet_angular(change));
    }
    return change;
}

/* New velocity, then new position. Returns the velocity predicted: the same change again, which is
 * the warm start. */
ALWAYS_INLINE octet merge_vectors(octet change, float h, bool last, body_dynamics *dynamics) {
    octet velocity = octet_add(dynamics->velocity, change);
    dynamics->velocity = velocity;
    dynamics->moved = octet_add(dynamics->moved, octet_scale(velocity, h));
    return last ? velocity : octet_add(velocity, change);
}

#endif
