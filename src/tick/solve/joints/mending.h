/* How a joint mends its error.
 *
 * In each substep a row is biased by a share of its error, and gives up a share of its impulse.
 * The two balance in a joint at rest. Slowing both by one factor, the pace, limits how fast a gap
 * closes and leaves the stiffness as it is. All the rows of a joint take the same pace: if each
 * were limited by itself, their coupling could pump energy.
 *
 * More effort lets a joint be stiffer, but to stiffen a stretched spring is to make energy. So it
 * grows firmer only as fast as its own damping pays for. One that cannot be met stays as soft as
 * it was. One that rests under a weight has no damping to pay with; see `firmness_of` in store.c.
 */
#ifndef ZOE_TICK_SOLVE_JOINTS_MENDING_H
#define ZOE_TICK_SOLVE_JOINTS_MENDING_H

#include "tick/solve/joints/rows.h"

/* The same for every joint of a tile. */
typedef struct mending {
    float per_substep, per_effort;
    float rate;    /* From an error to its full bias. */
    float hardest; /* The largest full bias, m/s. */
} mending;

ALWAYS_INLINE mending mending_of(const solver_context *s) {
    return (mending){1 / s->h, 1 / s->effort, JOINT_RATE / s->h, HARDEST_MENDING * s->effort};
}

/* `arm` is the length that a unit of the error counts for. */
ALWAYS_INLINE wide full_bias(const mending *m, wide error, float arm) {
    return w_clamp(error * m->rate, w_all(-m->hardest / arm), w_all(m->hardest / arm));
}

/* `excess` is the bias less what sustains the impulse. Both it and the full bias are squared. */
ALWAYS_INLINE void grow_firmer(const mending *m, wide pace, wide excess, wide full,
                               joint_head *head) {
    if (m->per_effort < 1)
        head->firmness = w_min(
            head->firmness + JOINT_RATE * pace * excess / w_max(full, w_all(1e-20F)), w_all(1));
}

/* A gap that is still wide is left to close at its full speed. */
ALWAYS_INLINE wide springing_of(const mending *m, wide full, wide closing) {
    return w_where(w_abs(full) < m->hardest, closing * (1 / SPRINGING_GAP));
}

typedef struct pace {
    wide part;
    wide kept; /* Of the impulse. */
    wide gain; /* On an error. With `kept`, it answers a speed alike at any pace. */
} pace;

/* `closing` is by how much the bias exceeds what sustains the impulse, and `closed` is how fast the
 * gap does close. A joint asks for little more than it gets, so one that is blocked builds up its
 * force slowly. */
ALWAYS_INLINE pace pace_of(const joint_head *head, wide closing, wide closed) {
    wide most = w_clamp(closed, w_all(0), w_all(MEND_SPEED)) + MEND_LEAD;
    wide_mask slowed = closing > most;
    const pace full = {w_all(1), w_all(1 - JOINT_SOFTNESS), head->stiffness};
    if (!w_bits(slowed))
        return full;
    wide part = most / w_max(closing, most);
    wide kept = 1.0F - JOINT_SOFTNESS * part;
    return (pace){part, w_select(slowed, kept, full.kept),
                  w_select(slowed, full.gain * (full.kept / kept), full.gain)};
}

/* What the joint's rows come to together, m/s. */
typedef struct tally {
    wide strain, closing, springing; /* The greatest of each. */
    wide closed, excess, full;       /* Sums of products. */
} tally;

/* Counts a row by its full bias, the bias that sustains its impulse, and its speed. */
ALWAYS_INLINE void tally_row(const mending *m, wide firmness, wide_mask locked, wide full,
                             wide sustaining, wide speed, tally *sum) {
    wide excess = full * firmness - sustaining;
    wide closing = w_select(full < 0.0F, -excess, excess);
    sum->strain = w_max(sum->strain, w_abs(sustaining));
    sum->closing = w_max(sum->closing, closing);
    sum->springing = w_max(sum->springing, w_select(locked, springing_of(m, full, closing),
                                                    w_abs(excess) * (1 / SPRINGING_LIMIT)));
    sum->closed -= full * speed;
    sum->excess += excess * excess;
    sum->full += full * full;
}

/* Sets what follows for the joint, and returns its pace. */
ALWAYS_INLINE pace close_tally(const mending *m, const tally *sum, joint_head *head) {
    head->strain = sum->strain;
    head->springing = sum->springing;
    const pace slowed = pace_of(head, sum->closing, sum->closed * w_inverse(w_sqrt(sum->full)));
    grow_firmer(m, slowed.part, sum->excess, sum->full, head);
    return slowed;
}

#endif
