/* Particle against particle: one push along the line between the centres, which is found anew in
 * every substep. With velocity standing for (now - previous) / h, a substep is position Verlet,
 * and the push is a shift of both positions, shared by mass. As for contacts, it is divided among
 * a particle's neighbours, so that the sum does not overshoot, and its speed is capped. */
#include "tick/kernels/wide_kernels.h"

typedef struct touch_rows {
    batch_ends ends;
    wide3 offset;
    wide radii, step, impulse;
} touch_rows;

size_t WIDE(zoe__touch_bytes)(void) {
    return sizeof(touch_rows);
}

ALWAYS_INLINE void emit_pushes(const batches *run, size_t batch, wide3 impulse) {
    quad *slots = (quad *)run->deltas + 2 * batch * LANES;
    w_scatter(slots, 2 * sizeof *slots, w3_neg(impulse), w_all(0));
    w_scatter(slots + 1, 2 * sizeof *slots, impulse, w_all(0));
}

void WIDE(zoe__prepare_touches)(const batches *run, uint32_t number) {
    (void)number;
    static const touch_link no_link = {{1, 0, 0}, 0};
    const tick *t = run->stage->plan->tick;
    for (size_t batch = 0; batch < run->count; batch++) {
        touch_rows *rows = (touch_rows *)run->rows + batch;
        const lane *lanes = run->lanes + batch * LANES;
        records links;
        for (uint32_t k = 0; k < LANES; k++) {
            bool padding = lanes[k].item == NO_INDEX;
            links.at[k] = padding ? &no_link : &t->touch_links[lanes[k].item];
            rows->impulse[k] = padding ? 0 : t->touches[lanes[k].item].impulse;
        }
        set_ends(run->stage, lanes, &rows->ends);
        wide_frame a = gather_frames(run->stage, rows->ends.a);
        wide_frame b = gather_frames(run->stage, rows->ends.b);
        wide4 link = w_gather(links.at, 0);
        rows->offset = link.xyz;
        rows->radii = link.w;
        rows->step = share_of(a.degree, b.degree) * w_inverse(a.inverse_mass + b.inverse_mass);
        emit_pushes(run, batch,
                    w3_scale(link.xyz, rows->impulse / w_sqrt(w3_dot(link.xyz, link.xyz))));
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
        if (run->streaming)
            prefetch_bytes(rows, 4 * sizeof *rows, sizeof *rows);
        fetch_next_batch(run, batch, &rows[1].ends, (quad *)run->deltas + 2 * batch * LANES,
                         2 * LANES * sizeof(quad));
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
        emit_pushes(run, batch, w3_scale(normal, rows->impulse));
    }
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
