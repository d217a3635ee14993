/* How a six-axis joint's turn is told apart into three angles.
 *
 * They are those of a gimbal. The first turn is about an axis of a's frame, the last about an axis
 * of b's, and the middle one about the line across both. A gimbal locks when its middle turn is a
 * right angle, so that is the turn with the narrowest limits. With one turn locked the joint is
 * then a universal joint, and with two a hinge, and neither has a pose that it cannot tell. */
#ifndef ZOE_WORLD_SIX_AXIS_H
#define ZOE_WORLD_SIX_AXIS_H

#include "world/joint.h"

/* The middle turn stops at this angle, rad, unless the gimbal is loose. */
#define WIDEST_MIDDLE_TURN 1.45F

/* The square of that turn's cosine is taken to be at least this. */
#define LEAST_GIMBAL_SQUARE 0.005F

enum {
    FIRST_TURN,
    MIDDLE_TURN,
    LAST_TURN
};

typedef struct gimbal {
    uint32_t order[3]; /* The axis of each turn: 0 for x, to 2 for z. */
    float handedness;  /* 1 if that order is a rotation of x, y, z; else -1. */
    float first_near;  /* The first angle is taken within half a turn of this. */
    bool loose;        /* No turn has a limit, a motor or a spring. */
} gimbal;

gimbal zoe__gimbal_of(const joint_extras *extras);

static inline bool is_powered_axis(const zoe_joint_axis *axis) {
    return axis->motor.mode != ZOE_MOTOR_OFF || axis->spring.hertz > 0;
}

/* What acts on one of its turns, with the middle one's stops. */
static inline zoe_joint_axis axis_in_gimbal(const joint_extras *extras, const gimbal *g,
                                            uint32_t turn) {
    zoe_joint_axis axis = extras->axes[ZOE_AXIS_SPIN_X + g->order[turn]];
    if (turn == MIDDLE_TURN && !g->loose) {
        axis.low = clamp_f(axis.low, -WIDEST_MIDDLE_TURN, WIDEST_MIDDLE_TURN);
        axis.high = clamp_f(axis.high, -WIDEST_MIDDLE_TURN, WIDEST_MIDDLE_TURN);
    }
    return axis;
}

/* Whether some axis can run into a stop. */
bool zoe__axes_have_stops(const joint_extras *extras);

/* By zoe_axis, and in the world's frame. */
typedef struct axes_geometry {
    double positions[ZOE_AXIS_COUNT];
    float speeds[ZOE_AXIS_COUNT];
    vec3 lines[ZOE_AXIS_COUNT];     /* How b moves as that position alone rises. */
    vec3 gradients[ZOE_AXIS_COUNT]; /* The direction of a load on that position alone. */
} axes_geometry;

/* The last angle is the one nearest to `near`. */
axes_geometry zoe__measure_axes(const joint_spec *spec, const joint_extras *extras, const body *a,
                                const body *b, double near);

#endif
