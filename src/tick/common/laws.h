/* The laws of one step: how long it is, and what binds every body. */
#ifndef ZOE_TICK_COMMON_LAWS_H
#define ZOE_TICK_COMMON_LAWS_H

#include "world/world.h"

typedef struct step_laws {
    const zoe_settings *settings; /* Phases use `rate`, not its tick rate. */
    double rate;                  /* Steps a second. */
    float dt;                     /* The step, in seconds. */
    uint32_t inner_level;         /* A tick has one such step, doubled this many times. */
    uint32_t locks;               /* That bind every body. */
    quad gravity, wind;
} step_laws;

static inline step_laws laws_of(const zoe_settings *settings, uint32_t inner_level) {
    double rate = settings->tick_rate * (1U << inner_level);
    return (step_laws){.settings = settings,
                       .rate = rate,
                       .dt = (float)(1 / rate),
                       .inner_level = inner_level,
                       .locks = settings->planar ? PLANAR_LOCKS : 0,
                       .gravity = quad_of(settings->gravity, 0),
                       .wind = quad_of(settings->wind, 0)};
}

static inline float substep_length(const step_laws *laws, uint32_t substeps) {
    return (float)(1 / (laws->rate * substeps));
}

ALWAYS_INLINE uint32_t locks_of(const step_laws *laws, const body *b) {
    return b->traits->props.locks | laws->locks;
}

/* A body's velocity and spin as the step starts. */
ALWAYS_INLINE quad starting_velocity(const step_laws *laws, const body *b) {
    return free_part(load_quad(b, offsetof(body, velocity)),
                     b->marks & MARK_ARRIVED ? LINEAR_LOCKS : locks_of(laws, b));
}

ALWAYS_INLINE quad starting_spin(const step_laws *laws, const body *b) {
    return free_part(load_quad(b, offsetof(body, spin)),
                     b->marks & MARK_ARRIVED ? LINEAR_LOCKS : locks_of(laws, b) >> 3);
}

/* Whether a body that nothing pushes is moving all the same. */
ALWAYS_INLINE bool moves_by_itself(const body *b) {
    return !b->traits->pushed && !body_is_still(b) && !(b->marks & MARK_ARRIVED);
}

#endif
