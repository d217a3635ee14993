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

ALWAYS_INLINE void emit_pushes(wide4 *slots, wide3 impulse) {
    wide4 packed = w_packed(impulse, w_all(0));
    slots[0] = (wide4){w3_neg(packed.xyz), -packed.w};
    slots[1] = packed;
}

void WIDE(zoe__prepare_touches)(const batches *run, uint32_t number) {
    (void)number;
    static const touch_link no_link = {{1, 0, 0, 0}};
    const stage *s = run->stage;
    const tick *t = s->plan->tick;
    for (size_t batch = 0; batch < run->count; batch++) {
        touch_rows *rows = (touch_rows *)run->rows + batch;
        records links;
        float impulses[LANES];
        UNROLL for (uint32_t k = 0; k < LANES; k++) {
            lane of = run->lanes[batch * LANES + packed_place(k)];
            links.at[k] = of.item == NO_INDEX ? &no_link : &t->touch_links[of.item];
            impulses[k] = of.item == NO_INDEX ? 0 : t->touches[of.item].impulse;
            rows->ends.a[k] = end_of(s, of.a);
            rows->ends.b[k] = end_of(s, of.b);
        }
        wide_frame a = gather_frames(s, rows->ends.a);
        wide_frame b = gather_frames(s, rows->ends.b);
        wide4 link = w_gather(links.at, 0);
        rows->offset = link.xyz;
        rows->radii = link.w;
        rows->step = share_of(a.degree, b.degree) * w_inverse(a.inverse_mass + b.inverse_mass);
        rows->impulse = w_load(impulses);
        emit_pushes((wide4 *)run->deltas + 2 * batch,
                    w3_scale(link.xyz, rows->impulse / w_sqrt(w3_dot(link.xyz, link.xyz))));
    }
}

/* A batch part of the way through a substep. */
typedef struct meeting {
    wide3 offset;
    wide square, parting; /* The offset times itself, and times the velocity. */
} meeting;

ALWAYS_INLINE meeting meet(const stage *s, const touch_rows *rows) {
    wide_motion a = gather_motion(s, rows->ends.a);
    wide_motion b = gather_motion(s, rows->ends.b);
    wide3 offset = w3_add(rows->offset, w3_sub(b.angular, a.angular));
    return (meeting){offset, w3_dot(offset, offset), w3_dot(offset, w3_sub(b.linear, a.linear))};
}

/* Leaves the impulse in place of the offset. */
ALWAYS_INLINE void push_apart(touch_rows *rows, meeting *m, float per_substep) {
    wide distance = w_sqrt(m->square);
    wide per_metre = 1.0F / w_max(distance, w_all(1e-12F));
    wide gap = (distance - rows->radii) * per_substep;
    wide impulse =
        w_max(rows->impulse - rows->step * (m->parting * per_metre + gap_speed(gap)), w_all(0));
    rows->impulse = impulse * w_select(gap > 0.0F, w_all(1), w_all(1 - SOFTNESS));
    m->offset = w3_scale(w3_scale(m->offset, per_metre), rows->impulse);
}

/* One batch is a single long chain of dependent steps, and a processor looks too few instructions
 * ahead to overlap two. So each part is done for several batches in a short loop of its own. */
void WIDE(zoe__collide_touches)(const batches *run, uint32_t number) {
    (void)number;
    const stage s = *run->stage;
    float per_substep = 1 / s.plan->tick->h;
    for (size_t first = 0; first < run->count; first += BURST) {
        size_t count = min_u(run->count - (uint32_t)first, BURST);
        touch_rows *rows = (touch_rows *)run->rows + first;
        wide4 *slots = (wide4 *)run->deltas + 2 * first;
        meeting meetings[BURST];
        for (size_t k = 0; k < count; k++) {
            if (s.streaming) {
                prefetch_bytes(&rows[k], BURST * sizeof *rows, sizeof *rows);
                prefetch_bytes(&slots[2 * k], 0, 2 * sizeof *slots);
            }
            meetings[k] = meet(&s, &rows[k]);
        }
        for (size_t k = 0; k < count; k++)
            push_apart(&rows[k], &meetings[k], per_substep);
        for (size_t k = 0; k < count; k++)
            emit_pushes(&slots[2 * k], meetings[k].offset);
    }
}

void WIDE(zoe__store_touches)(const batches *run, uint32_t number) {
    (void)number;
    touch *touches = run->stage->plan->tick->touches;
    for (size_t batch = 0; batch < run->count; batch++) {
        wide impulses = w_snap(((const touch_rows *)run->rows)[batch].impulse);
        UNROLL for (uint32_t k = 0; k < LANES; k++) {
            uint32_t item = run->lanes[batch * LANES + packed_place(k)].item;
            if (item != NO_INDEX)
                touches[item].impulse = impulses[k];
        }
    }
}
