/* How the constraints on a body share its mass, and how stiff that lets each be. The bound that
 * these keep to is worked out in docs/architecture.md. */
#ifndef ZOE_TICK_SOLVE_SHARED_SPLITTING_H
#define ZOE_TICK_SOLVE_SHARED_SPLITTING_H

#include "tick/solve/shared/wide.h"

/* A body's load is the sum of its shares. Each constraint counts on the part of the mass that its
 * share is of the load, so a heavy body spends little on the light ones that it carries. */
typedef struct split {
    wide shares[2];  /* Of the constraint's motion: they sum to its favour. */
    wide weights[2]; /* What each body's mass is divided by. */
    wide load;       /* The same for the pair. */
} split;

ALWAYS_INLINE split split_between(const wide_frame *a, const wide_frame *b, float favour) {
    wide mass = favour * w_inverse(a->inverse_mass + b->inverse_mass);
    const wide shares[] = {a->inverse_mass * mass, b->inverse_mass * mass};
    return (split){{shares[0], shares[1]},
                   {a->load * w_inverse(shares[0]), b->load * w_inverse(shares[1])},
                   w_max((a->load + b->load) * (1 / favour), w_all(1))};
}

/* The gain of a row on its split masses: 1 alone, and towards 1 / `splitting` in a crowd. */
ALWAYS_INLINE wide stiffness_for(wide load, float splitting) {
    return load / (1.0F + splitting * (load - 1.0F));
}

/* How far a row looks from its speed towards the predicted one. That damps it, and it may look as
 * far as its gain leaves room for. */
ALWAYS_INLINE wide lead_for(wide stiffness) {
    return w_min(STABLE_GAIN / stiffness - 0.5F, w_all(1));
}

/* ---- Settling: projected gradient steps with momentum. */

/* The first pass tells each body the load of the constraints that take part. From then on those
 * alone share its mass. */
ALWAYS_INLINE wide settling_gain(const wide loads[2], const wide per_load[2]) {
    return w_inverse(w_max(loads[0] * per_load[0], loads[1] * per_load[1]));
}

ALWAYS_INLINE float momentum_in_run(uint32_t pass, uint32_t passes) {
    float lag = passes > SETTLE_PASSES ? MOMENTUM_LAG : HASTY_LAG;
    return pass + 1 < passes ? (float)pass / ((float)pass + lag) : 0;
}

/* Momentum can overshoot, which in a rebound is a gain of energy. So there, given more than the
 * base effort, it starts again halfway. That squares each mode's error, and all fall short.
 * `unsettled` is the frame's. */
ALWAYS_INLINE wide settling_momentum(wide unsettled, uint32_t pass, uint32_t passes) {
    wide whole = w_all(momentum_in_run(pass, passes));
    if (passes <= SETTLE_PASSES)
        return whole;
    return w_select(unsettled > 1.0F, w_all(momentum_in_run(pass % (passes / 2), passes / 2)),
                    whole);
}

/* An impulse of the settling passes. */
typedef struct settling {
    wide extra, previous;
} settling;

/* Returns the impulse to emit, which runs on ahead of the one solved. */
ALWAYS_INLINE wide run_ahead(settling *impulse, wide solved, wide momentum) {
    impulse->extra = solved + momentum * (solved - impulse->previous);
    impulse->previous = solved;
    return impulse->extra;
}

ALWAYS_INLINE wide3 run_ahead3(wide3 *previous, wide3 solved, wide momentum) {
    wide3 ahead = w3_step(solved, w3_sub(solved, *previous), momentum);
    *previous = solved;
    return ahead;
}

#endif
