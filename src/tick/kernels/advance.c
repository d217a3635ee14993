/* The passes over a tile's bodies. */
#include "tick/body_passes.h"
#include "tick/kernels/wide_kernels.h"

ALWAYS_INLINE octet pass_body(body_pass pass, octet deltas, const body_drag *drag,
                              const body_medium *medium, float h, body_drive *drive) {
    octet change = octet_mul(deltas, drive->gain);
    if (pass != SETTLE) {
        change = apply_gravity(drive, medium, change);
        change = apply_friction(drive, drag, medium, change);
    }
    octet predicted = pass == ADVANCE || pass == ADVANCE_LAST
                          ? merge_vectors(change, h, pass == ADVANCE_LAST, drive)
                          : octet_add(drive->velocity, change);
    return medium && medium->particle
               ? octet_join(octet_linear(predicted), octet_linear(drive->moved))
               : predicted;
}

/* The same arithmetic on the linear halves alone. Element 3 means nothing until impacts settle. */
ALWAYS_INLINE void pass_particle(body_pass pass, quad deltas, float h, light_drive *drive,
                                 octet *out) {
    quad change = deltas * drive->gain;
    if (pass == SETTLE) {
        quad settled = drive->velocity + change;
        settled[3] = deltas[3];
        out->linear = settled;
        return;
    }
    change = (change + drive->gravity) * drive->gravity[3] + drive->velocity * drive->gain[3];
    quad velocity = drive->velocity + change;
    out->linear = pass == ADVANCE ? velocity + change : velocity;
    if (pass != PREDICT) {
        drive->velocity = velocity;
        out->angular += velocity * h;
    }
}

ALWAYS_INLINE const uint32_t *merge_any_touches(const stage *s, const uint32_t *routes,
                                                quad sums[ROUTE_BODIES]) {
    if (!s->plan->tick->settings->planar)
        return merge_touches(s->deltas, routes, sums);
    octet pairs;
    routes = merge_flat_touches(s->deltas, routes, &pairs);
    UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) sums[k] = flat_pair(pairs, k);
    return routes;
}

ALWAYS_INLINE void pass_bodies(const stage *s, const tile *of, body_pass pass, tile_style style) {
    const uint32_t *routes = tile_routes(s, of);
    const void *slots = s->deltas;
    uint32_t start = stage_index(s, of->first + 1);
    light_drive *lights = light_drives(s, of);
    body_drive *drives = s->drives + start;
    octet *bodies = s->bodies + start;
    const body_drag *drags = style >= STYLE_DRAGGED ? s->drags + start : NULL;
    const body_medium *media = style == STYLE_FULL ? s->media + start : NULL;
    float h = s->plan->tick->h;
    size_t count = of->end - of->first;
    for (size_t first = 0; first < count; first += ROUTE_BODIES) {
        octet sums[ROUTE_BODIES];
        quad pushes[ROUTE_BODIES] = {0};
        bool pushed = *routes > 0;
        routes = merge_collisions(slots, routes, sums);
        /* Particles keep the speed of their pushes, as in any Verlet crowd. */
        bool touched = pass != SETTLE && (style == STYLE_LIGHT || style == STYLE_FULL);
        routes = !touched               ? skip_routes(routes)
                 : style == STYLE_LIGHT ? merge_touches(slots, routes, pushes)
                                        : merge_any_touches(s, routes, pushes);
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
                    style == STYLE_FULL ? &media[i] : NULL, h, &drives[i]);
        }
    }
    if (style == STYLE_FULL && s->plan->tick->settings->planar)
        for (size_t i = 0; i < count; i++)
            s->flats[start + i] = quad_pairs(bodies[i].angular, bodies[i].linear);
}

ALWAYS_INLINE void pass_tile(const stage *s, const tile *of, body_pass pass) {
    if (of->style == STYLE_LIGHT && s->plan->tick->settings->planar)
        WIDE(zoe__pass_flat_particles)(s, of, pass);
    else if (of->style == STYLE_LIGHT)
        pass_bodies(s, of, pass, STYLE_LIGHT);
    else if (of->style == STYLE_PLAIN || pass == SETTLE)
        pass_bodies(s, of, pass, STYLE_PLAIN);
    else if (of->style == STYLE_DRAGGED)
        pass_bodies(s, of, pass, STYLE_DRAGGED);
    else
        pass_bodies(s, of, pass, STYLE_FULL);
}

void WIDE(zoe__predict)(const stage *s, const tile *of, uint32_t number) {
    (void)number;
    pass_tile(s, of, PREDICT);
    if (of->jointed)
        WIDE(zoe__turn_bodies)(s, of, TURN_START);
}

void WIDE(zoe__advance)(const stage *s, const tile *of, uint32_t number) {
    if (number + 1 < s->plan->tick->settings->substeps)
        pass_tile(s, of, ADVANCE);
    else
        pass_tile(s, of, ADVANCE_LAST);
    if (of->jointed)
        WIDE(zoe__turn_bodies)(s, of, TURN_ADVANCE);
}

void WIDE(zoe__merge_settled)(const stage *s, const tile *of, uint32_t number) {
    (void)number;
    if (!of->only_touched)
        pass_tile(s, of, SETTLE);
}
