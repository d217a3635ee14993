/* One step of a set of bodies, from its pairs to its moved bodies. It needs no world, so it serves
 * for a whole tick of all that is awake, and for an inner tick of a few islands. */
#ifndef ZOE_TICK_STEP_STEP_H
#define ZOE_TICK_STEP_STEP_H

#include "tick/finish/move_bodies.h"
#include "tick/narrow/wheel_links.h"

typedef struct step_outcome {
    moved_bodies moved;
    contact_set contacts;
    joint_links joints;
    wheel_links wheels;
    solution solved;
    island_set islands;
    pair_list pairs, sensor_pairs;
} step_outcome;

/* Of an outcome, only the bodies, contacts and joints outlast the scratch. */
static inline void release_step_outcome(step_outcome *outcome) {
    zoe__block_release(outcome->moved.bodies);
    release_contact_set(&outcome->contacts);
    release_joint_links(&outcome->joints);
}

/* `out` starts as zeros, and must be released even if this fails. */
zoe_status zoe__take_step(const workspace *work, const step_laws *laws, const body_set *old,
                          const body_forces *forces, const bounds_set *bounds, step_outcome *out);

#endif
