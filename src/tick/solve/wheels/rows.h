/* The rows of a batch of wheels: along the ground's normal, the heading, and to the left. Speeds
 * are the body's over the ground, and impulses are on the body, whichever owns the constraint. A
 * wheel's spin is private to its rows, and so is solved exactly with them. */
#ifndef ZOE_TICK_SOLVE_WHEELS_ROWS_H
#define ZOE_TICK_SOLVE_WHEELS_ROWS_H

#include "base/wide_rotation.h"
#include "tick/common/vehicle_constants.h"
#include "tick/narrow/wheel_links.h"
#include "tick/solve/shared/splitting.h"

enum {
    NORMAL,
    FORWARD,
    SIDE,
    WHEEL_ROWS
};

typedef struct wheel_row {
    wide3 direction, lever, ground_lever;
    wide drift, impulse;
} wheel_row;

/* Stiffnesses and torques are for one substep. */
typedef struct wheel_rows {
    batch_ends ends; /* a is the body, and b the ground. */
    wide_mask swapped;
    bool on_pushed; /* The ground of some lane is. */
    wheel_row rows[WHEEL_ROWS];
    wide normal_coupling, tyre_coupling;

    wide slant, stiffness, bar_stiffness, damping, yield; /* `yield` makes the damper implicit. */
    wide length, full_length, speed; /* `speed` is along the normal, in the latest substep. */
    wide stop, stop_step;            /* The bump stop's impulse. */
    wide3 mate_normal, mate_lever;
    wide mate_drift, mate_compression, mate_speed;

    wide radius, inertia, ease; /* `ease` is the inverse of the inertia. */
    wide friction, side_grip, per_stiffness, rolling;
    wide drive, top_spin, brake, handbrake;
    wide_mask anti_lock, traction_control;
    wide spin, turned;
} wheel_rows;

ALWAYS_INLINE wheel_rows *wheel_rows_of(const batches *run, uint32_t batch) {
    return (wheel_rows *)run->rows + batch;
}

typedef struct wheel_speeds {
    wide rows[WHEEL_ROWS];
    wide mate; /* At which the mate's spring lengthens. */
} wheel_speeds;

/* A lane whose ground is not pushed gets the same bits whether or not its batch is `on_pushed`. */
ALWAYS_INLINE wheel_speeds find_wheel_speeds(const solver_context *s, const wheel_rows *r) {
    const wide_motion own = gather_motion(s, r->ends.a);
    wheel_speeds u = {.mate = w3_dot(own.linear, r->mate_normal) +
                              w3_dot(own.angular, r->mate_lever) - r->mate_drift};
    wide grounds[WHEEL_ROWS] = {0};
    if (r->on_pushed) {
        const wide_motion ground = gather_motion(s, r->ends.b);
        UNROLL for (uint32_t k = 0; k < WHEEL_ROWS; k++) grounds[k] =
            w3_dot(ground.linear, r->rows[k].direction) +
            w3_dot(ground.angular, r->rows[k].ground_lever) + 0.0F;
    }
    UNROLL for (uint32_t k = 0; k < WHEEL_ROWS; k++) u.rows[k] =
        w3_dot(own.linear, r->rows[k].direction) + w3_dot(own.angular, r->rows[k].lever) -
        (r->rows[k].drift + grounds[k]);
    return u;
}

ALWAYS_INLINE void emit_wheels(const wheel_rows *r, delta_pair *deltas) {
    wide3 push = {0};
    wide3 on_body = {0};
    wide3 on_ground = {0};
    UNROLL for (uint32_t k = 0; k < WHEEL_ROWS; k++) {
        const wheel_row *row = &r->rows[k];
        push = w3_step(push, row->direction, row->impulse);
        on_body = w3_step(on_body, row->lever, row->impulse);
        if (r->on_pushed)
            on_ground = w3_step(on_ground, row->ground_lever, -row->impulse);
    }
    emit_deltas(deltas, w3_select(r->swapped, push, w3_neg(push)), (wide[2]){0},
                w3_select(r->swapped, on_ground, on_body),
                w3_select(r->swapped, on_body, on_ground));
}

void WIDE(zoe__collide_wheels)(const batches *run, uint32_t number);

#endif
