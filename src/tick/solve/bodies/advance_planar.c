/* The passes over a light tile of a planar world. They do the arithmetic of advance.c on x and y
 * alone, for four particles at once. */
#include "tick/solve/bodies/integrate.h"
#include "tick/solve/bodies/passes.h"

#include <string.h>

/* In the order of a planar_dynamics. */
ALWAYS_INLINE octet pairs_of(const octet sums[ROUTE_BODIES]) {
    return octet_join(quad_pairs(octet_linear(sums[0]), octet_linear(sums[2])),
                      quad_pairs(octet_linear(sums[1]), octet_linear(sums[3])));
}

ALWAYS_INLINE void settle_block(const planar_dynamics *dynamics, const octet sums[ROUTE_BODIES],
                                size_t count, octet *bodies) {
    octet settled = octet_add(dynamics->velocity, octet_mul(pairs_of(sums), dynamics->gain));
    UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) if (k < count) bodies[k].linear =
        quad_with(planar_pair(settled, k), octet_linear(sums[k])[3]);
}

ALWAYS_INLINE void advance_block(body_pass pass, octet deltas, float h, planar_dynamics *dynamics,
                                 quad planar_bodies[ROUTE_BODIES]) {
    octet change = octet_add(octet_mul(deltas, dynamics->gain), dynamics->gravity);
    change = octet_add(
        octet_mul(change, OCTET_SHUFFLE(dynamics->drag, dynamics->drag, 0, 0, 2, 2)),
        octet_mul(dynamics->velocity, OCTET_SHUFFLE(dynamics->drag, dynamics->drag, 1, 1, 3, 3)));
    octet velocity = octet_add(dynamics->velocity, change);
    octet moved = octet_zero();
    if (pass != PREDICT) {
        dynamics->velocity = velocity;
        moved = octet_add(
            OCTET_SHUFFLE(load_octet(planar_bodies), load_octet(planar_bodies + 2), 0, 1, 4, 5),
            octet_scale(velocity, h));
    }
    octet predicted = pass == ADVANCE ? octet_add(velocity, change) : velocity;
    store_octet(planar_bodies, OCTET_SHUFFLE(moved, predicted, 0, 1, 4, 5));
    store_octet(planar_bodies + 2, OCTET_SHUFFLE(moved, predicted, 2, 3, 6, 7));
}

/* Returns the next routes. */
ALWAYS_INLINE const uint32_t *pass_block(body_pass pass, const void *slots, const uint32_t *routes,
                                         float h, size_t count, planar_dynamics *dynamics,
                                         quad planar_bodies[ROUTE_BODIES], octet *bodies) {
    octet sums[ROUTE_BODIES];
    octet deltas;
    bool pushed = *routes > 0;
    if (pass == SETTLE) {
        routes = skip_routes(merge_collisions(slots, routes, sums));
        if (pushed)
            settle_block(dynamics, sums, count, bodies);
        return routes;
    }
    if (pushed) {
        routes = merge_planar_slots(slots, merge_collisions(slots, routes, sums), &deltas);
        deltas = octet_add(pairs_of(sums), deltas);
    } else {
        routes = merge_planar_slots(slots, routes + 1, &deltas);
    }
    advance_block(pass, deltas, h, dynamics, planar_bodies);
    /* Until the end, only contacts read these. */
    if (pushed || pass == ADVANCE_LAST)
        for (size_t k = 0; k < count; k++)
            bodies[k] =
                octet_join(quad_pairs(QUAD_SHUFFLE(planar_bodies[k], 2, 3, 2, 3), quad_all(0)),
                           quad_pairs(planar_bodies[k], quad_all(0)));
    return routes;
}

ALWAYS_INLINE void pass_particles(const solver_context *s, const tile *of, body_pass pass) {
    const uint32_t *routes = tile_routes(s, of);
    const void *slots = s->deltas;
    uint32_t start = local_index(s, of->first + 1);
    planar_dynamics *dynamics = light_dynamics(s, of);
    quad *planar_bodies = s->planar_bodies + start;
    octet *bodies = s->bodies + start;
    float h = s->h;
    size_t left = of->end - of->first;
    for (; left >= ROUTE_BODIES;
         left -= ROUTE_BODIES, planar_bodies += ROUTE_BODIES, bodies += ROUTE_BODIES)
        routes =
            pass_block(pass, slots, routes, h, ROUTE_BODIES, dynamics++, planar_bodies, bodies);
    if (left == 0)
        return;
    /* What follows the last of them is another tile's. */
    quad spare[ROUTE_BODIES] = {0};
    if (pass != PREDICT)
        memcpy(spare, planar_bodies, left * sizeof *planar_bodies);
    pass_block(pass, slots, routes, h, left, dynamics, spare, bodies);
    memcpy(planar_bodies, spare, left * sizeof *planar_bodies);
}

void WIDE(zoe__pass_planar_particles)(const solver_context *s, const tile *of, body_pass pass) {
    if (pass == PREDICT)
        pass_particles(s, of, PREDICT);
    else if (pass == ADVANCE)
        pass_particles(s, of, ADVANCE);
    else if (pass == ADVANCE_LAST)
        pass_particles(s, of, ADVANCE_LAST);
    else
        pass_particles(s, of, SETTLE);
}
