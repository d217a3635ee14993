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

ALWAYS_INLINE void pass_bodies(const stage *s, const tile *of, body_pass pass, bool in_medium) {
    const uint32_t *routes = tile_routes(s, of);
    const octet *slots = &s->deltas->a;
    body_drive *drives = s->drives;
    solver_body *bodies = s->bodies;
    const body_medium *media = s->media;
    float h = s->plan->tick->h;
    uint32_t end = stage_index(s, of->end + 1);
    for (uint32_t first = stage_index(s, of->first + 1); first < end; first += ROUTE_BODIES) {
        octet sums[ROUTE_BODIES];
        routes = merge_collisions(slots, routes, sums);
        UNROLL for (uint32_t k = 0; k < ROUTE_BODIES; k++) if (first + k < end)
            pass_body(pass, sums[k], in_medium ? &media[first + k] : NULL, h, &drives[first + k],
                      &bodies[first + k]);
    }
}

ALWAYS_INLINE void pass_tile(const stage *s, const tile *of, body_pass pass) {
    if (of->in_medium)
        pass_bodies(s, of, pass, true);
    else
        pass_bodies(s, of, pass, false);
}

void WIDE(zoe__predict)(const stage *s, const tile *of, uint32_t number) {
    (void)number;
    pass_tile(s, of, PREDICT);
}

void WIDE(zoe__advance)(const stage *s, const tile *of, uint32_t number) {
    if (number + 1 < s->plan->tick->settings->substeps)
        pass_tile(s, of, ADVANCE);
    else
        pass_tile(s, of, ADVANCE_LAST);
}

void WIDE(zoe__merge_settled)(const stage *s, const tile *of, uint32_t number) {
    (void)number;
    pass_bodies(s, of, SETTLE, false);
}
