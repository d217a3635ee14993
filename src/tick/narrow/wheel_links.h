/* Link wheels: lower each awake vehicle's wheels on to the bodies near it, and work out what its
 * engine and brakes do to each. A wheel that may touch is a constraint between the two bodies, and
 * belongs to the lower index. One that cannot is only spun. */
#ifndef ZOE_TICK_NARROW_WHEEL_LINKS_H
#define ZOE_TICK_NARROW_WHEEL_LINKS_H

#include "tick/broad/pairs.h"
#include "tick/narrow/drivetrain.h"
#include "tick/narrow/joint_links.h"

/* What only this step needs to know of a wheel. The kernels load it four floats at a time. */
typedef struct wheel_link {
    vec3 normal;  /* Of the ground. */
    float slant;  /* How far the spring moves for a unit along that. */
    vec3 heading; /* Along the ground. */
    float radius;
    vec3 arm; /* To the contact, from the body's centre of mass... */
    float stiffness;
    vec3 ground_arm; /* ...and from the ground's. */
    float damping;
    vec3 drift; /* Of the ground's surface, where the solver does not know of it. */
    float friction;
    /* The wheel across, whose spring the bar compares. All zero if there is none, or it is aloft.
     */
    vec3 mate_normal; /* Times its slant. */
    float mate_compression;
    vec3 mate_arm;
    float mate_drift; /* How fast its ground compresses it. */
    float length, full_length, bar_stiffness, tyre_stiffness;
    float load, forward_force, side_force, spin; /* From the step before. */
    wheel_torques torques;
    float inertia, rolling_resistance, anti_lock, traction_control; /* The last two are 1 or 0. */
    float side_grip; /* The share of its grip that it may use sideways. */

    wheel_state *state; /* For the solver to finish. */
    uint32_t partner;   /* Its index, or NO_INDEX if the ground is not pushed. */
    bool swapped;       /* The owner is the ground. */
} wheel_link;

typedef struct vehicle_link {
    vehicle *moved; /* A copy, for the next world. */
    uint32_t index; /* Of its body. */
    uint32_t first_wheel;
    bool conveyed; /* A wheel is on a moving surface. */
} vehicle_link;

/* All is in the scratch. */
typedef struct wheel_links {
    const vehicle_link *vehicles; /* In the order of their bodies. */
    uint32_t vehicle_count;
    const wheel_link *links; /* By wheel. Set only for those in `owned`. */
    groups owned;            /* By body. */
    uint32_t owned_count;
} wheel_links;

zoe_status zoe__link_wheels(const workspace *work, const step_laws *laws, const body_set *bodies,
                            const bounds_set *bounds, const pair_list *pairs,
                            const joint_links *joints, wheel_links *wheels);

/* The vehicle of the body at `index`, or NULL. */
vehicle *zoe__moved_vehicle(const wheel_links *wheels, uint32_t index);

#endif
