/* From what acts on one position of a joint to its axial_rows, and what those tell afterwards. */
#ifndef ZOE_TICK_SOLVE_JOINTS_AXIAL_H
#define ZOE_TICK_SOLVE_JOINTS_AXIAL_H

#include "tick/solve/joints/rows.h"

/* It stands for no bound: far off, and yet its products are finite. */
#define FAR_OFF 1e12F

/* One joint, four floats at a time. */
typedef struct axial_setup {
    quad velocity, spin;
    quat frames[2];
    quad limits; /* low, high, swing_limit, next */
    quad motor;  /* target, slowest, fastest, strongest */
    quad spring; /* rest, stiffness, damping, and the motor's `kept` */
} axial_setup;

static inline float near_enough(double value, double origin) {
    double from_origin = value - origin;
    return (float)(from_origin > FAR_OFF    ? FAR_OFF
                   : from_origin < -FAR_OFF ? -FAR_OFF
                                            : from_origin);
}

/* Positions count from `origin`. */
ALWAYS_INLINE void set_up_axis(const solver_context *s, const zoe_joint_axis *axis, double origin,
                               float swing_limit, float next, axial_setup *out) {
    const zoe_motor *motor = &axis->motor;
    out->limits = (quad){near_enough(axis->low, origin), near_enough(axis->high, origin),
                         min_f(swing_limit, FAR_OFF), next};
    bool aims = motor->mode == ZOE_MOTOR_POSITION;
    float fastest = aims && motor->speed == 0 ? ZOE_MAX_SPEED : motor->speed;
    out->motor =
        (quad){near_enough(motor->position, origin), aims ? -fastest : fastest, fastest,
               motor->mode == ZOE_MOTOR_OFF ? 0 : min_f(motor->max_force, MAX_FORCE) * s->h};
    float rate = 2 * PI_F * axis->spring.hertz * s->h;
    out->spring =
        (quad){near_enough(axis->spring.rest, origin), rate * rate,
               2 * axis->spring.damping_ratio * rate, aims ? 1 - JOINT_SOFTNESS / s->effort : 1};
}

/* With no impulses. */
ALWAYS_INLINE void load_axial(const records *setups, axial_rows *r) {
    wide4 limits = w_gather(setups->at, offsetof(axial_setup, limits));
    wide4 motor = w_gather(setups->at, offsetof(axial_setup, motor));
    wide4 spring = w_gather(setups->at, offsetof(axial_setup, spring));
    *r = (axial_rows){.low = limits.xyz.x,
                      .high = limits.xyz.y,
                      .swing_limit = limits.xyz.z,
                      .next = limits.w,
                      .target = motor.xyz.x,
                      .slowest = motor.xyz.y,
                      .fastest = motor.xyz.z,
                      .strongest = motor.w,
                      .rest = spring.xyz.x,
                      .stiffness = spring.xyz.y,
                      .damping = spring.xyz.z,
                      .kept = spring.w};
}

/* The most that a joint's friction gives in a substep. */
static inline float friction_of(const solver_context *s, const joint_record *record) {
    return min_f(extras_of(record)->friction, MAX_FORCE) * s->h;
}

/* However slowly a motor runs, its bodies must not fall asleep; once it stalls they may. */
static inline bool is_running(const step_laws *laws, const zoe_motor *motor, const axial_rows *r,
                              uint32_t k) {
    if (r->strongest[k] == 0 || motor->speed == 0)
        return false;
    if (motor->mode == ZOE_MOTOR_POSITION) {
        /* Near its target it is a spring, and a load holds it short. */
        float left = fabsf(r->target[k] - r->position[k]);
        float wanted = left * JOINT_RATE * (float)laws->settings->substeps;
        if (left < MOTOR_ARRIVED || (wanted < fabsf(motor->speed) * laws->dt &&
                                     fabsf(r->position[k] - r->first[k]) < MOTOR_STALLED * wanted))
            return false;
    }
    const float driven = r->friction[k] > 0 ? r->driven[k] : r->motor[k];
    return fabsf(driven) < r->strongest[k] ? r->limit[k] * driven >= 0
                                           : fabsf(r->position[k] - r->first[k]) >
                                                 MOTOR_STALLED * fabsf(motor->speed) * laws->dt;
}

/* A limit that first pushed in the last substep is not yet seen to be passed. */
static inline bool has_just_struck(const axial_rows *r, uint32_t k) {
    return (r->limit[k] != 0 && r->limit[k] == r->totals[0][k]) ||
           (r->swing[k] != 0 && r->swing[k] == r->totals[1][k]);
}

#endif
