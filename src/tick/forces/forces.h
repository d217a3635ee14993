/* Find forces: all that acts on a body from outside and is steady for the step. That is gravity,
 * and the forces and torques that edits set. The phases after it know only the sums. Drag depends
 * on the velocity, so it is only noted here, and each substep applies it. What fluids do is kept
 * apart from the sums, since bounds are swept without it. */
#ifndef ZOE_TICK_FORCES_FORCES_H
#define ZOE_TICK_FORCES_FORCES_H

#include "tick/common/body_set.h"
#include "tick/common/laws.h"

/* How a body takes forces. */
enum body_note {
    BODY_DRAGGED = 1,   /* It has linear drag. */
    BODY_IN_MEDIUM = 2, /* It has quadratic drag or a fall multiplier. */
    BODY_TORQUED = 4,   /* It has a torque. */
    BODY_PARTICLE = 8,  /* Nothing turns it. */
    BODY_RENEWED = 16,  /* The impulses that held it in the step before would now be wrong. */
    BODY_STRAINED = 32, /* It asks for more than the base effort. */
    BODY_PLACED = 64,   /* It is rigid, has just been edited or spawned, and has no contacts yet. */
    BODY_IMMERSED = 128 /* It is in a fluid, and so is BODY_DRAGGED too. */
};

/* What fluids do to a body, but for their torque. */
typedef struct fluid_force {
    quad push;             /* The acceleration from buoyancy and currents, less what is locked. */
    float drag, spin_drag; /* To add to its own. */
    bool afloat;           /* The fluids are still, and they alone hold it where it is. */
    bool stirred;          /* One of them is a body that moves. */
} fluid_force;

/* By body. */
typedef struct body_forces {
    const quad *accelerations; /* Less what is locked; 0 for a body that is not pushed. */
    const quad *torques;       /* Set only with BODY_TORQUED. */
    const float *inverse_masses;
    const uint8_t *notes;      /* Of body_note. */
    const fluid_force *fluids; /* Set only with BODY_IMMERSED; NULL if there is no fluid. */
} body_forces;

zoe_status zoe__find_forces(const workspace *work, const step_laws *laws, const body_set *bodies,
                            body_forces *forces);

/* What that phase would find for a resting body. */
quad zoe__acceleration_of(const step_laws *laws, const body *b);

/* NULL if it is in none. */
ALWAYS_INLINE const fluid_force *fluid_on(const body_forces *forces, uint32_t index) {
    return __builtin_expect(forces->fluids != NULL, 0) && forces->notes[index] & BODY_IMMERSED
               ? &forces->fluids[index]
               : NULL;
}

ALWAYS_INLINE quad torque_on(const body_forces *forces, uint32_t index) {
    return forces->notes[index] & BODY_TORQUED ? forces->torques[index] : quad_all(0);
}

#endif
