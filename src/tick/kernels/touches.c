/* Particle against particle: one push along the line between the centres, which is found anew in
 * every substep. With velocity standing for (now - previous) / h, a substep is position Verlet,
 * and the push is a shift of both positions, shared by mass. As for contacts, it is divided among
 * a particle's neighbours, so that the sum does not overshoot, and its speed is capped. */
#include "tick/kernels/wide_kernels.h"
#include "tick/reach.h"

typedef struct touch_rows {
    batch_ends ends;
    wide3 offset;
    wide radii, step, impulse;
} touch_rows;

size_t WIDE(zoe__touch_bytes)(void) {
    return sizeof(touch_rows);
}

typedef struct touch_setup {
    quad offset; /* [3] is the sum of the radii. */
    quad rest;   /* The two degrees, the sum of the inverse masses, and the impulse. */
} touch_setup;

static touch_setup set_up(const stage *s, const lane *of) {
    if (of->item == NO_INDEX)
        return (touch_setup){{1, 0, 0, 0}, {0}};
    const tick *t = s->plan->tick;
    const touch *near = &t->touches[of->item];
    const body *a = &t->bodies[awake_index(s->plan, of->a - 1)];
    const body *b = &t->bodies[near->index];
    vec3 offset = dv3_sub(b->position, a->position);
    float radii = a->traits->shape->radius + b->traits->shape->radius;
    if (v3_dot(offset, offset) < 1e-10F * radii * radii)
        offset = v3_scale(zoe__tie_direction(pair_tie(a->id, b->id)), 1e-3F * radii);
    const body_frame *x = &s->frames[stage_index(s, of->a)];
    const body_frame *y = &s->frames[stage_index(s, of->b)];
    return (touch_setup){quad_of(offset, radii),
                         {x->degree, y->degree, x->inverse_mass + y->inverse_mass, near->impulse}};
}

void WIDE(zoe__prepare_touches)(const batches *run, uint32_t number) {
    (void)number;
    for (size_t batch = 0; batch < run->count; batch++) {
        touch_rows *rows = (touch_rows *)run->rows + batch;
        const lane *lanes = run->lanes + batch * LANES;
        touch_setup setups[LANES];
        records at;
        for (uint32_t k = 0; k < LANES; k++) {
            setups[k] = set_up(run->stage, &lanes[k]);
            at.at[k] = &setups[k];
        }
        wide4 offset = w_gather(at.at, offsetof(touch_setup, offset));
        wide4 rest = w_gather(at.at, offsetof(touch_setup, rest));
        set_ends(run->stage, lanes, &rows->ends);
        rows->offset = offset.xyz;
        rows->radii = offset.w;
        rows->step = share_of(rest.xyz.x, rest.xyz.y) * w_inverse(rest.xyz.z);
        rows->impulse = rest.w;
        delta_pair *deltas = run->deltas + batch * LANES;
        emit_linear(deltas, w3_scale(offset.xyz, rest.w / w_sqrt(w3_dot(offset.xyz, offset.xyz))),
                    w_all(0));
        emit_angular(deltas, (wide3){0}, (wide3){0});
    }
}

ALWAYS_INLINE wide3 gather_difference(const records *a, const records *b, size_t offset) {
    return w3_sub(w_gather(b->at, offset).xyz, w_gather(a->at, offset).xyz);
}

void WIDE(zoe__collide_touches)(const batches *run, uint32_t number) {
    (void)number;
    const solver_body *bodies = run->stage->bodies;
    float per_substep = 1 / run->stage->plan->tick->h;
    for (size_t batch = 0; batch < run->count; batch++) {
        touch_rows *rows = (touch_rows *)run->rows + batch;
        const records a = records_at(bodies, sizeof *bodies, rows->ends.a);
        const records b = records_at(bodies, sizeof *bodies, rows->ends.b);
        wide3 offset =
            w3_add(rows->offset, gather_difference(&a, &b, offsetof(solver_body, moved)));
        wide distance = w_sqrt(w3_dot(offset, offset));
        wide3 normal = w3_scale(offset, 1.0F / w_max(distance, w_all(1e-12F)));
        wide gap = distance - rows->radii;
        wide speed = w3_dot(gather_difference(&a, &b, offsetof(solver_body, predicted)), normal);
        wide impulse =
            w_max(rows->impulse - rows->step * (speed + gap_speed(gap, per_substep)), w_all(0));
        rows->impulse = impulse * w_select(gap > 0.0F, w_all(1), w_all(1 - SOFTNESS));
        emit_linear(run->deltas + batch * LANES, w3_scale(normal, rows->impulse), w_all(0));
    }
}

/* Particles keep the speed of their pushes, as in any Verlet crowd. */
void WIDE(zoe__settle_touches)(const batches *run, uint32_t number) {
    if (number == 0)
        memset(run->deltas, 0, (size_t)run->count * LANES * sizeof *run->deltas);
}

void WIDE(zoe__store_touches)(const batches *run, uint32_t number) {
    (void)number;
    touch *touches = run->stage->plan->tick->touches;
    for (size_t batch = 0; batch < run->count; batch++) {
        wide impulses = w_snap(((const touch_rows *)run->rows)[batch].impulse);
        const lane *lanes = run->lanes + batch * LANES;
        for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++)
            touches[lanes[k].item].impulse = impulses[k];
    }
}
