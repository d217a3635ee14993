/* What one body displaces of one fluid. */
#ifndef ZOE_TICK_FORCES_BUOYANCY_H
#define ZOE_TICK_FORCES_BUOYANCY_H

#include "tick/common/laws.h"

/* A body or a fluid, as it will be BUOYANCY_LEAD into the step if nothing acts on it. */
typedef struct drifter {
    const body *body;
    vec3 velocity;
    vec3 shift; /* Of its origin. */
    quat rotation;
    vec3 up;   /* Unit, against gravity. */
    aabb path; /* From its old origin. It is within the swept bounds, and so within a zone. */
} drifter;

drifter zoe__drifter_of(const step_laws *laws, const body *b);

/* Sums over the fluid that a body displaces, for each kg of the body. */
typedef struct displacement {
    float mass;
    vec3 moment;       /* Of that mass, about the body's centre. */
    vec3 flow;         /* Its momentum. */
    float drag;        /* Its mass, times its rate of drag... */
    vec3 dragged_flow; /* ...and its momentum likewise. */
    /* Estimates of the squares of the angular frequencies of bobbing and of rocking, over gravity.
     */
    float heave, roll;
    bool stirred;
} displacement;

void zoe__displace(const drifter *solid, const drifter *fluid, displacement *sum);

#endif
