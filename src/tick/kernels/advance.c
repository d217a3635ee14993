/* The passes over a tile's bodies. */
#include "tick/body_passes.h"
#include "tick/kernels/wide_kernels.h"

typedef enum body_pass {
    PREDICT,
    ADVANCE,
    ADVANCE_LAST,
    SETTLE
} body_pass;

ALWAYS_INLINE void pass_body(body_pass pass, octet deltas, const body_medium *medium, float h,
                             body_drive *drive, solver_body *out) {
    octet change = octet_mul(deltas, drive->gain);
    if (pass != SETTLE) {
        change = apply_gravity(drive, medium, change);
        change = apply_friction(drive, medium, change);
    }
    if (pass == ADVANCE || pass == ADVANCE_LAST)
        merge_vectors(change, h, pass == ADVANCE_LAST, drive, out);
    else
        out->predicted = octet_add(drive->velocity, change);
}

/* The same arithmetic, with every angular half a constant zero. */
ALWAYS_INLINE void pass_light_body(body_pass pass, octet deltas, float h, light_drive *light,
                                   solver_body *out) {
    const quad none = {0};
    quad gain = light->gain;
    quad wind = light->wind;
    const body_medium medium = {.wind = quad_xyz(wind), .kept = gain[3], .lost = wind[3]};
    gain[3] = 1;
    body_drive drive = {octet_join(light->velocity, none), octet_join(light->gravity, none),
                        octet_join(gain, none)};
    pass_body(pass, deltas, &medium, h, &drive, out);
    light->velocity = octet_linear(drive.velocity);
}

typedef enum tile_style {
    PLAIN,
    IN_MEDIUM,
    LIGHT
} tile_style;

ALWAYS_INLINE void pass_bodies(const stage *s, const tile *of, body_pass pass, tile_style style) {
    const uint32_t *routes = tile_routes(s, of);
    const octet *slots = &s->deltas->a;
    uint32_t start = stage_index(s, of->first + 1);
    light_drive *lights = light_drives(s, of);
    body_drive *drives = s->drives + start;
    solver_body *bodies = s->bodies + start;
    const body_medium *media = style == IN_MEDIUM ? s->media + start : NULL;
    float h = s->plan->tick->h;
    uint32_t count = of->end - of->first;
    for (uint32_t first = 0; first < count; first += ROUTE_BODIES) {
        octet sums[ROUTE_BODIES];
        bool pushed = *routes > 0;
        routes = merge_collisions(slots, routes, sums);
        if (pass == SETTLE) /* Particles keep the speed of their pushes, as in any Verlet crowd. */
            routes += 1 + (size_t)*routes * ROUTE_BODIES;
        else
            routes = merge_touches((const quad *)slots, routes, sums);
        if (pass == SETTLE && !pushed)
            continue;
        UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) {
            uint32_t i = first + k;
            if (i < count && style == LIGHT)
                pass_light_body(pass, sums[k], h, &lights[i], &bodies[i]);
            else if (i < count)
                pass_body(pass, sums[k], style == IN_MEDIUM ? &media[i] : NULL, h, &drives[i],
                          &bodies[i]);
        }
    }
}

ALWAYS_INLINE void pass_tile(const stage *s, const tile *of, body_pass pass) {
    if (of->light)
        pass_bodies(s, of, pass, LIGHT);
    else if (of->in_medium && pass != SETTLE)
        pass_bodies(s, of, pass, IN_MEDIUM);
    else
        pass_bodies(s, of, pass, PLAIN);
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
    pass_tile(s, of, SETTLE);
}
