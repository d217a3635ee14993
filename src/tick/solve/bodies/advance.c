/* The passes over a tile's bodies. */
#include "tick/solve/bodies/integrate.h"
#include "tick/solve/bodies/passes.h"

ALWAYS_INLINE octet pass_body(body_pass pass, octet deltas, const body_drag *drag,
                              const body_medium *medium, float h, body_dynamics *dynamics) {
    octet change = octet_mul(deltas, dynamics->gain);
    if (pass != SETTLE) {
        change = apply_gravity(dynamics, medium, change);
        change = apply_friction(dynamics, drag, medium, change);
    }
    octet predicted = pass == ADVANCE || pass == ADVANCE_LAST
                          ? merge_vectors(change, h, pass == ADVANCE_LAST, dynamics)
                          : octet_add(dynamics->velocity, change);
    return medium && medium->particle
               ? octet_join(octet_linear(predicted), octet_linear(dynamics->moved))
               : predicted;
}

/* The same arithmetic on the linear halves alone. Element 3 means nothing until impacts settle. */
ALWAYS_INLINE void pass_particle(body_pass pass, quad deltas, float h, particle_dynamics *dynamics,
                                 octet *out) {
    quad change = deltas * dynamics->gain;
    if (pass == SETTLE) {
        quad settled = dynamics->velocity + change;
        settled[3] = deltas[3];
        out->linear = settled;
        return;
    }
    change = (change + dynamics->gravity) * dynamics->gravity[3] +
             dynamics->velocity * dynamics->gain[3];
    quad velocity = dynamics->velocity + change;
    out->linear = pass == ADVANCE ? velocity + change : velocity;
    if (pass != PREDICT) {
        dynamics->velocity = velocity;
        out->angular += velocity * h;
    }
}

ALWAYS_INLINE const uint32_t *merge_particle_slots(const solver_context *s, const uint32_t *routes,
                                                   quad sums[ROUTE_BODIES]) {
    if (!s->planar)
        return merge_linear_slots(s->deltas, routes, sums);
    octet pairs;
    routes = merge_planar_slots(s->deltas, routes, &pairs);
    UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) sums[k] = planar_pair(pairs, k);
    return routes;
}

ALWAYS_INLINE void pass_bodies(const solver_context *s, const tile *of, body_pass pass,
                               tile_style style) {
    const uint32_t *routes = tile_routes(s, of);
    const void *slots = s->deltas;
    uint32_t start = local_index(s, of->first + 1);
    particle_dynamics *lights = light_dynamics(s, of);
    body_dynamics *dynamics = s->dynamics + start;
    octet *bodies = s->bodies + start;
    const body_drag *drags = style >= STYLE_DRAGGED ? s->drags + start : NULL;
    const body_medium *media = style == STYLE_FULL ? s->media + start : NULL;
    float h = s->h;
    size_t count = of->end - of->first;
    for (size_t first = 0; first < count; first += ROUTE_BODIES) {
        octet sums[ROUTE_BODIES];
        quad pushes[ROUTE_BODIES] = {0};
        bool pushed = *routes > 0;
        routes = merge_collisions(slots, routes, sums);
        /* Particles keep the speed of their pushes, as in any Verlet crowd. */
        bool touched = pass != SETTLE && (style == STYLE_LIGHT || style == STYLE_FULL);
        routes = !touched               ? skip_routes(routes)
                 : style == STYLE_LIGHT ? merge_linear_slots(slots, routes, pushes)
                                        : merge_particle_slots(s, routes, pushes);
        if (pass == SETTLE && !pushed)
            continue;
        UNROLL for (size_t k = 0; k < ROUTE_BODIES; k++) {
            size_t i = first + k;
            if (i >= count)
                break;
            if (style == STYLE_LIGHT)
                pass_particle(pass, octet_linear(sums[k]) + pushes[k], h, &lights[i], &bodies[i]);
            else
                bodies[i] = pass_body(
                    pass,
                    touched ? octet_add(sums[k], octet_join(pushes[k], quad_all(0))) : sums[k],
                    style >= STYLE_DRAGGED ? &drags[i] : NULL,
                    style == STYLE_FULL ? &media[i] : NULL, h, &dynamics[i]);
        }
    }
    if (style == STYLE_FULL && s->planar)
        for (size_t i = 0; i < count; i++)
            s->planar_bodies[start + i] = quad_pairs(bodies[i].angular, bodies[i].linear);
}

ALWAYS_INLINE void pass_tile(const solver_context *s, const tile *of, body_pass pass) {
    if (of->style == STYLE_LIGHT && s->planar)
        WIDE(zoe__pass_planar_particles)(s, of, pass);
    else if (of->style == STYLE_LIGHT)
        pass_bodies(s, of, pass, STYLE_LIGHT);
    else if (of->style == STYLE_PLAIN || pass == SETTLE)
        pass_bodies(s, of, pass, STYLE_PLAIN);
    else if (of->style == STYLE_DRAGGED)
        pass_bodies(s, of, pass, STYLE_DRAGGED);
    else
        pass_bodies(s, of, pass, STYLE_FULL);
}

void WIDE(zoe__predict)(const solver_context *s, const tile *of, uint32_t number) {
    (void)number;
    pass_tile(s, of, PREDICT);
    if (of->turning)
        WIDE(zoe__turn_bodies)(s, of, TURN_START);
}

void WIDE(zoe__advance)(const solver_context *s, const tile *of, uint32_t number) {
    if (number + 1 < s->substeps)
        pass_tile(s, of, ADVANCE);
    else
        pass_tile(s, of, ADVANCE_LAST);
    if (of->turning)
        WIDE(zoe__turn_bodies)(s, of, number + 1 < s->substeps ? TURN_ADVANCE : TURN_LAST);
}

void WIDE(zoe__merge_settled)(const solver_context *s, const tile *of, uint32_t number) {
    if (!summary_of(s, of)->only_linear)
        pass_tile(s, of, SETTLE);
    if (of->turning)
        WIDE(zoe__turn_bodies)(s, of, number == 0 ? TURN_FREEZE : TURN_SETTLE);
}
