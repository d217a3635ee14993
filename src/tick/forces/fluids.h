/* Finding the fluids that each body is in, and adding up what they do to it. */
#ifndef ZOE_TICK_FORCES_FLUIDS_H
#define ZOE_TICK_FORCES_FLUIDS_H

#include "tick/forces/forces.h"

/* The arrays of a body_forces that is being made. */
typedef struct wetted_forces {
    const quad *accelerations;
    quad *torques;
    uint8_t *notes;
    fluid_force *fluids;
} wetted_forces;

zoe_status zoe__add_fluid_forces(const workspace *work, const step_laws *laws,
                                 const body_set *bodies, const wetted_forces *forces);

#endif
