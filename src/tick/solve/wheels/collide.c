/* One substep of every wheel that may touch: its spring, and then its tyre. Each row takes its
 * last impulse out of the predicted speed, and solves for the whole of the next. */
#include "tick/solve/wheels/rows.h"

/* As for a contact, a true speed lies midway between the one before and the predicted one. */
ALWAYS_INLINE void follow_springs(wheel_rows *r, const wheel_speeds *u, float h) {
    r->speed = 0.5F * (r->speed + u->rows[NORMAL]);
    r->length += r->speed * r->slant * h;
    r->mate_speed = 0.5F * (r->mate_speed + u->mate);
    r->mate_compression -= r->mate_speed * h;
}

/* The ground pushes along its normal, with the force that does the spring's work. */
ALWAYS_INLINE void solve_spring(wheel_rows *r, wide speed, float h) {
    wide compression = r->full_length - r->length;
    wide twist = compression - w_max(r->mate_compression, w_all(0));
    wide unsprung = speed - r->normal_coupling * (r->rows[NORMAL].impulse - r->stop);
    wide push = r->stiffness * compression + r->bar_stiffness * twist - r->damping * unsprung;
    wide gap = r->length / (r->slant * h);
    wide bias = w_max(gap, w_max(gap * PUSH_RATE, w_all(-BUMP_STOP_SPEED)));
    r->stop = w_max(r->stop * (1 - SOFTNESS) - r->stop_step * (speed + bias), w_all(0));
    r->rows[NORMAL].impulse =
        w_where(compression > 0.0F, w_max(push * r->yield, w_all(0))) + r->stop;
}

/* The angular impulses of a substep: the engine's, and the most that can hold the wheel. */
typedef struct wheel_efforts {
    wide drive, hold;
} wheel_efforts;

ALWAYS_INLINE wheel_efforts find_efforts(const wheel_rows *r, wide grip) {
    wide side = r->rows[SIDE].impulse;
    wide aided = AIDED_GRIP * grip;
    wide spare = w_sqrt(w_max(aided * aided - side * side, w_all(0)));
    wide rolling = r->rolling * r->rows[NORMAL].impulse;
    wide brake = w_select(
        r->anti_lock, w_min(r->brake, r->radius * w_max(spare, LEAST_BRAKING * grip)), r->brake);
    wide way = w_select(r->drive < 0.0F, w_all(-1), w_all(1));
    wide room = (r->top_spin - way * r->spin) * r->inertia + rolling +
                way * r->radius * r->rows[FORWARD].impulse;
    wide drive = w_clamp(room, w_all(0), w_abs(r->drive));
    drive = w_select(r->traction_control, w_min(drive, r->radius * spare + rolling), drive);
    return (wheel_efforts){way * drive, brake + r->handbrake + rolling};
}

/* A rolling tyre's force follows its slip over its speed, so at rest it holds. Past its grip, the
 * force opposes the slip that is left: both rows then give by one more amount, which is exact along
 * either and close between. */
ALWAYS_INLINE void solve_tyre(wheel_rows *r, const wheel_speeds *u) {
    wide load = r->rows[NORMAL].impulse;
    wide grip = r->friction * load;
    const wheel_efforts efforts = find_efforts(r, grip);
    wide give = r->tyre_coupling + w_abs(u->rows[FORWARD]) * r->per_stiffness * w_inverse(load);
    wide ahead = r->tyre_coupling * r->rows[FORWARD].impulse - u->rows[FORWARD];
    wide aside = r->tyre_coupling * r->rows[SIDE].impulse - u->rows[SIDE];

    /* Were the wheel held still, would that take more than can hold it? */
    wide momentum = r->spin * r->inertia + efforts.drive;
    wide locked =
        ahead * w_min(w_inverse(give), grip * w_inverse(w_sqrt(ahead * ahead + aside * aside)));
    wide needed = r->radius * locked - momentum;
    wide_mask turns = w_abs(needed) > efforts.hold;
    wide held = w_clamp(needed, -efforts.hold, efforts.hold);
    ahead += w_where(turns, r->radius * (momentum + held) * r->ease);
    wide turning = w_where(turns, r->radius * r->radius * r->ease);

    wide square = ahead * ahead + aside * aside;
    wide excess = w_sqrt(square) * w_inverse(grip) - turning * ahead * ahead * w_inverse(square);
    give = w_max(give, excess);
    ahead *= w_inverse(give + turning);
    aside *= w_inverse(give);
    wide scale = w_min(grip * w_inverse(w_sqrt(ahead * ahead + aside * aside)), w_all(1));
    r->rows[FORWARD].impulse = ahead * scale;
    r->rows[SIDE].impulse = w_clamp(aside * scale, -r->side_grip * grip, r->side_grip * grip);
    momentum -= r->radius * r->rows[FORWARD].impulse;
    r->spin = (momentum - w_clamp(momentum, -efforts.hold, efforts.hold)) * r->ease;
    r->turned += r->spin;
}

void WIDE(zoe__collide_wheels)(const batches *run, uint32_t number) {
    const solver_context *s = run->context;
    for (uint32_t batch = 0; batch < run->count; batch++) {
        wheel_rows *r = wheel_rows_of(run, batch);
        const wheel_speeds u = find_wheel_speeds(s, r);
        if (number > 0)
            follow_springs(r, &u, s->h);
        solve_spring(r, u.rows[NORMAL], s->h);
        solve_tyre(r, &u);
        emit_wheels(r, run->deltas + (size_t)batch * LANES);
    }
}
