/* What the kernels of one width share. */
#ifndef ZOE_TICK_SOLVE_SHARED_WIDE_H
#define ZOE_TICK_SOLVE_SHARED_WIDE_H

#include "base/lanes.h"
#include "tick/solve/shared/family.h"

enum {
    BURST = 8
};

/* The two bodies of each lane of a batch, as offsets in bytes into the context's `bodies`. */
typedef struct batch_ends {
    uint32_t a[LANES], b[LANES];
} batch_ends;

/* One record for each lane. */
typedef struct records {
    const void *at[LANES];
} records;

/* From any of the context's arrays by body whose records are whole octets. */
ALWAYS_INLINE records records_at(const void *array, size_t size, const uint32_t ends[LANES]) {
    records r;
    UNROLL for (uint32_t k = 0; k < LANES; k++) r.at[k] =
        (const char *)array + size / sizeof(octet) * ends[k];
    return r;
}

ALWAYS_INLINE uint32_t end_of(const solver_context *s, uint32_t ranked) {
    return local_index(s, ranked) * (uint32_t)sizeof(octet);
}

ALWAYS_INLINE void set_ends(const solver_context *s, const lane *lanes, batch_ends *ends) {
    for (uint32_t k = 0; k < LANES; k++) {
        ends->a[k] = end_of(s, lanes[k].a);
        ends->b[k] = end_of(s, lanes[k].b);
    }
}

/* An octet for each lane. */
typedef struct wide_motion {
    wide3 linear, angular;
    wide spare; /* linear[3] */
} wide_motion;

ALWAYS_INLINE wide_motion gather_motion(const solver_context *s, const uint32_t ends[LANES]) {
    const records bodies = records_at(s->bodies, sizeof *s->bodies, ends);
    wide4 linear = w_gather(bodies.at, 0);
    return (wide_motion){linear.xyz, w_gather(bodies.at, sizeof(quad)).xyz, linear.w};
}

/* These write to the batch's own slots: an impulse on b, its opposite on a, and a turn for each. */

ALWAYS_INLINE void emit_to_owners(delta_pair *deltas, wide3 impulse, wide spare, wide3 on_a) {
    w_scatter_octets(&deltas->a, sizeof *deltas, (wide4){w3_neg(impulse), spare},
                     (wide4){on_a, w_all(0)});
}

ALWAYS_INLINE void emit_to_partners(delta_pair *deltas, wide3 impulse, wide spare, wide3 on_b) {
    w_scatter_octets(&deltas->b, sizeof *deltas, (wide4){impulse, spare}, (wide4){on_b, w_all(0)});
}

ALWAYS_INLINE void emit_deltas(delta_pair *deltas, wide3 impulse, const wide spares[2], wide3 on_a,
                               wide3 on_b) {
    emit_to_owners(deltas, impulse, spares[0], on_a);
    emit_to_partners(deltas, impulse, spares[1], on_b);
}

/* A body_frame for each lane. */
typedef struct wide_frame {
    wide3 root[3];
    wide3 gain;
    wide inverse_mass, load, pull, unsettled;
} wide_frame;

ALWAYS_INLINE wide_frame gather_frames(const solver_context *s, const uint32_t ends[LANES]) {
    records frames = records_at(s->frames, sizeof *s->frames, ends);
    wide4 x = w_gather(frames.at, 0);
    wide4 y = w_gather(frames.at, sizeof(quad));
    wide4 z = w_gather(frames.at, 2 * sizeof(quad));
    wide4 rest = w_gather(frames.at, offsetof(body_frame, inverse_mass));
    return (wide_frame){
        {x.xyz, y.xyz, z.xyz}, {x.w, y.w, z.w}, rest.xyz.x, rest.xyz.y, rest.xyz.z, rest.w};
}

/* Tells a lane's owner how far its constraint gives under its load, over what it may. */
ALWAYS_INLINE void report_strain(const solver_context *s, const lane *of, float given,
                                 float allowed) {
    float *most = &s->strains[local_index(s, of->a)];
    if (given > *most * allowed)
        *most = given / allowed;
}

ALWAYS_INLINE wide w3_at(wide3 v, uint32_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* How fast a gap may close; or, negative, how fast an overlap must open. `gap` is divided by the
 * substep. */
ALWAYS_INLINE wide gap_bias(wide gap) {
    return w_max(gap, w_max(gap * PUSH_RATE, w_all(-PUSH_SPEED)));
}

#endif
