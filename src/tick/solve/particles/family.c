/* Particle against particle: one push along the line between the centres, which is found anew in
 * every substep. With velocity standing for (now - previous) / h, a substep is position Verlet,
 * and the push is a shift of both positions, shared by mass. As for contacts, it is divided among
 * a particle's neighbours, so that the sum does not overshoot, and its speed is capped. */
#include "tick/solve/shared/wide.h"

typedef struct particle_rows {
    batch_ends ends; /* In a planar world, into `planar_bodies`. */
    wide3 offset;
    wide radii, step, impulse;
} particle_rows;

ALWAYS_INLINE uint32_t place_of(bool planar, uint32_t lane) {
    return planar ? paired_place(lane) : packed_place(lane);
}

ALWAYS_INLINE size_t slot_bytes(bool planar) {
    return 2 * (planar ? sizeof(wide2) : sizeof(wide4));
}

ALWAYS_INLINE void emit_pushes(const batches *run, size_t batch, bool planar, wide3 impulse) {
    if (planar) {
        wide2 *slots = (wide2 *)run->deltas + 2 * batch;
        wide2 paired = w_paired(impulse.x, impulse.y);
        slots[0] = (wide2){-paired.first, -paired.second};
        slots[1] = paired;
    } else {
        wide4 *slots = (wide4 *)run->deltas + 2 * batch;
        wide4 packed = w_packed(impulse, w_all(0));
        slots[0] = (wide4){w3_neg(packed.xyz), -packed.w};
        slots[1] = packed;
    }
}

/* `full` says that the batch has no padding, which spares each lane three tests. */
ALWAYS_INLINE void prepare_batch(const batches *run, const solver_context *s, size_t batch,
                                 bool planar, bool full) {
    static const particle_link no_link = {{1, 0, 0, 0}};
    const contact_set *set = run->source;
    const particle_link *particle_links = set->particle_links;
    const particle_contact *contacts = set->particle_contacts;
    const uint32_t origin = s->origin->first;
    particle_rows *rows = (particle_rows *)run->rows + batch;
    records links;
    float impulses[LANES];
    batch_ends ends;
    UNROLL for (uint32_t k = 0; k < LANES; k++) {
        lane of = run->lanes[batch * LANES + place_of(planar, k)];
        bool used = full || of.item != NO_INDEX;
        links.at[k] = used ? &particle_links[of.item] : &no_link;
        impulses[k] = used ? contacts[of.item].impulse : 0;
        ends.a[k] = used ? (of.a - origin) * (uint32_t)sizeof(octet) : 0;
        ends.b[k] = used ? (of.b - origin) * (uint32_t)sizeof(octet) : 0;
    }
    wide_frame a = gather_frames(s, ends.a);
    wide_frame b = gather_frames(s, ends.b);
    wide4 link = w_gather(links.at, 0);
    UNROLL for (uint32_t k = 0; k < LANES; k++) {
        rows->ends.a[k] = ends.a[k] >> planar;
        rows->ends.b[k] = ends.b[k] >> planar;
    }
    rows->offset = link.xyz;
    rows->radii = link.w;
    wide crowd = 1.0F + PARTICLE_SPLITTING * (w_max(w_max(a.load, b.load), w_all(1)) - 1.0F);
    rows->step = w_inverse(crowd * (a.inverse_mass + b.inverse_mass));
    rows->impulse = w_load(impulses) * (1 / s->effort);
    emit_pushes(run, batch, planar,
                w3_scale(link.xyz, rows->impulse / w_sqrt(w3_dot(link.xyz, link.xyz))));
}

ALWAYS_INLINE void prepare_particles(const batches run, bool planar) {
    const solver_context s = *run.context;
    const contact_set *set = run.source;
    for (size_t batch = 0; batch + 1 < run.count; batch++) {
        prefetch_bytes((particle_rows *)run.rows + batch, 2 * sizeof(particle_rows),
                       sizeof(particle_rows));
        prefetch_bytes(run.deltas, (batch + 2) * slot_bytes(planar), slot_bytes(planar));
        size_t item = run.lanes[batch * LANES].item;
        prefetch_bytes(set->particle_links + item, STREAM_AHEAD / 2, LANES * sizeof(particle_link));
        prefetch_bytes(set->particle_contacts + item, STREAM_AHEAD / 2,
                       LANES * sizeof(particle_contact));
        prepare_batch(&run, &s, batch, planar, true);
    }
    prepare_batch(&run, &s, run.count - 1, planar, false);
}

static void prepare(const batches *run, uint32_t number) {
    (void)number;
    if (run->context->planar)
        prepare_particles(*run, true);
    else
        prepare_particles(*run, false);
}

/* A batch part of the way through a substep. */
typedef struct meeting {
    wide3 offset;
    wide square, parting; /* The offset times itself, and times the velocity. */
} meeting;

ALWAYS_INLINE void meet(const void *bodies, const particle_rows *rows, bool planar, meeting *m) {
    const records a = records_at(bodies, sizeof(octet), rows->ends.a);
    const records b = records_at(bodies, sizeof(octet), rows->ends.b);
    wide4 first = w_gather_between(b.at, a.at, 0);
    wide3 offset = rows->offset;
    if (planar) {
        offset.x += first.xyz.x;
        offset.y += first.xyz.y;
        m->parting = offset.x * first.xyz.z + offset.y * first.w;
    } else {
        offset = w3_add(offset, w_gather_between(b.at, a.at, sizeof(quad)).xyz);
        m->parting = w3_dot(offset, first.xyz);
        m->offset.z = offset.z;
    }
    m->offset.x = offset.x;
    m->offset.y = offset.y;
    m->square = w3_dot(offset, offset);
}

/* Returns the impulse. */
ALWAYS_INLINE wide3 push_apart(particle_rows *rows, const meeting *m, bool planar,
                               float per_substep) {
    wide distance = w_sqrt(m->square);
    wide per_metre = 1.0F / w_max(distance, w_all(1e-12F));
    wide gap = (distance - rows->radii) * per_substep;
    wide impulse =
        w_max(rows->impulse - rows->step * (m->parting * per_metre + gap_bias(gap)), w_all(0));
    rows->impulse = impulse * w_select(gap > 0.0F, w_all(1), w_all(1 - SOFTNESS));
    wide3 offset = {m->offset.x, m->offset.y, planar ? w_all(0) : m->offset.z};
    return w3_scale(offset, per_metre * rows->impulse);
}

/* One batch is a single long chain of dependent steps, and a processor looks too few instructions
 * ahead to overlap two. So each part is done for several batches in a short loop of its own. */
ALWAYS_INLINE void collide_particles(const batches run, bool planar) {
    const void *bodies = planar ? (const void *)run.context->planar_bodies : run.context->bodies;
    float per_substep = 1 / run.context->h;
    for (size_t first = 0; first < run.count; first += BURST) {
        size_t count = min_u(run.count - (uint32_t)first, BURST);
        particle_rows *rows = (particle_rows *)run.rows + first;
        meeting meetings[BURST];
        for (size_t k = 0; k < count; k++) {
            if (run.streaming) {
                prefetch_bytes(&rows[k], BURST * sizeof *rows, sizeof *rows);
                prefetch_bytes(run.deltas, (first + k) * slot_bytes(planar), slot_bytes(planar));
            }
            meet(bodies, &rows[k], planar, &meetings[k]);
        }
        for (size_t k = 0; k < count; k++)
            emit_pushes(&run, first + k, planar,
                        push_apart(&rows[k], &meetings[k], planar, per_substep));
    }
}

static void collide(const batches *run, uint32_t number) {
    (void)number;
    if (run->context->planar)
        collide_particles(*run, true);
    else
        collide_particles(*run, false);
}

static void store(const batches *run, uint32_t number) {
    (void)number;
    particle_contact *contacts = ((const contact_set *)run->source)->particle_contacts;
    bool planar = run->context->planar;
    for (size_t batch = 0; batch < run->count; batch++) {
        wide impulses =
            w_snap(((const particle_rows *)run->rows)[batch].impulse * run->context->effort);
        UNROLL for (uint32_t k = 0; k < LANES; k++) {
            uint32_t item = run->lanes[batch * LANES + place_of(planar, k)].item;
            if (item != NO_INDEX)
                contacts[item].impulse = impulses[k];
        }
    }
}

static bool list_particles(const step_laws *laws, const void *source, constraint_list *list) {
    const contact_set *set = source;
    if (set->particle_count == 0)
        return false;
    *list = (constraint_list){.owned = COLUMN(set->owned, particles),
                              .partners = COLUMN(set->particle_contacts, index),
                              .partner_count = 1,
                              .form_count = 1,
                              .batch_bytes = {sizeof(particle_rows)},
                              .weight = 1,
                              .slots = linear_slots_of(laws)};
    return true;
}

const constraint_family WIDE(zoe__particle_family) = {
    list_particles, {[PASS_PREPARE] = prepare, [PASS_COLLIDE] = collide, [PASS_STORE] = store}};
