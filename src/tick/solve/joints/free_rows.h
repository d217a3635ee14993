/* A joint's limits, motor, spring and friction, which act on a row that is not locked. */
#ifndef ZOE_TICK_SOLVE_JOINTS_FREE_ROWS_H
#define ZOE_TICK_SOLVE_JOINTS_FREE_ROWS_H

#include "tick/solve/joints/mending.h"

/* One free row, once the locked ones are solved. */
typedef struct free_row {
    wide position, error;
    wide coupling, mass;
    wide passed; /* The bias that the locked rows pass on. It is not in the error. */
    wide firmness;
    pace pace;
    const mending *mending;
    float arm;
} free_row;

ALWAYS_INLINE void change_impulse(free_row *row, wide *impulse, wide solved) {
    solved = w_where(row->mass > 0.0F, solved);
    row->error += row->coupling * (solved - *impulse);
    *impulse = solved;
}

/* How fast the gap to a stop may close. `sign` is the way that the stop pushes. The locked rows'
 * give moves this one too, so the gap is open only beyond that. */
ALWAYS_INLINE wide allowed_speed(const free_row *row, float sign, wide gap, wide_mask loose) {
    const mending *m = row->mending;
    wide passed = sign * row->passed;
    wide open = w_where(loose, w_max(gap + passed / (row->firmness * m->rate), w_all(0)));
    return row->pace.part * (row->firmness * full_bias(m, gap, row->arm) + passed) +
           open * ((1 - JOINT_RATE) * m->per_substep);
}

/* The impulse that keeps a gap from closing past zero; never negative. */
ALWAYS_INLINE wide stop_at(const free_row *row, float sign, wide gap, wide old, wide_mask loose) {
    wide allowed = allowed_speed(row, sign, gap, loose);
    return w_max(old - (sign * row->error + row->pace.gain * allowed) * row->mass, w_all(0)) *
           row->pace.kept;
}

/* While impacts settle, a limit that has pushed may push on, or take back the `total` it gave. */
ALWAYS_INLINE wide within_total(wide wanted, wide total) {
    return w_where(total != 0.0F,
                   w_select(total > 0.0F, w_max(wanted, -total), w_min(wanted, -total)));
}

/* Equal limits act as one locked row. */
ALWAYS_INLINE void solve_limits(free_row *row, axial_rows *r) {
    wide_mask loose = r->low < r->high;
    change_impulse(row, &r->limit,
                   stop_at(row, 1, row->position - r->low, r->limit, loose) -
                       stop_at(row, -1, r->high - row->position, -r->limit, loose));
}

ALWAYS_INLINE void solve_swing(free_row *row, axial_rows *r) {
    change_impulse(row, &r->swing,
                   -stop_at(row, -1, r->swing_limit - row->position, -r->swing, ~(wide_mask){0}));
}

/* The stiffness is explicit, so an undamped spring loses nothing; the damping is implicit. */
ALWAYS_INLINE void solve_spring(free_row *row, axial_rows *r) {
    wide mass = r->spring_mass;
    wide stiffness = w_min(r->stiffness * mass, STIFFEST_SPRING * row->pace.gain * row->mass);
    wide damping = r->damping * mass / row->pace.gain;
    wide pull = stiffness * (r->rest - row->position) * row->mending->per_substep;
    wide solved = (pull - damping * (row->error - row->coupling * r->spring)) /
                  (1.0F + damping * row->coupling);
    change_impulse(row, &r->spring, w_where((r->stiffness > 0.0F) | (r->damping > 0.0F), solved));
}

/* It nears a target no faster than half its strength could stop it in time, and as fast at any
 * effort. */
ALWAYS_INLINE wide motor_speed(const free_row *row, const axial_rows *r) {
    const mending *m = row->mending;
    wide left = r->target - row->position;
    wide safe =
        w_sqrt(w_min(r->strongest * row->coupling, w_all(1e12F)) * (w_abs(left) * m->per_substep));
    return w_clamp(w_clamp(left * (m->rate * m->per_effort), -safe, safe), r->slowest, r->fastest);
}

/* The impulse of a motor and of friction together: the motor pulls as if the row stuck, friction
 * holds what it can of that, and the motor then answers. `stop` is the impulse that would halt the
 * row, and `more` what it takes from there to the motor's speed. */
ALWAYS_INLINE wide against_friction(axial_rows *r, wide stop, wide more, wide kept) {
    wide stuck =
        w_clamp(more * kept / w_max(1.0F - kept, w_all(1e-9F)), -r->strongest, r->strongest);
    wide rubbed = w_clamp(stop - stuck, -r->friction, r->friction);
    r->driven = w_clamp((stop - rubbed + more) * kept, -r->strongest, r->strongest);
    return r->driven + rubbed;
}

ALWAYS_INLINE void solve_motor(free_row *row, axial_rows *r) {
    wide wanted = row->pace.gain * motor_speed(row, r);
    wide solved = (r->motor - (row->error - wanted) * row->mass) * r->kept;
    solved = w_where(r->strongest > 0.0F, w_clamp(solved, -r->strongest, r->strongest));
    if (r->rubs)
        solved = w_select(
            r->friction > 0.0F,
            against_friction(r, r->motor - row->error * row->mass, wanted * row->mass, r->kept),
            solved);
    change_impulse(row, &r->motor, solved);
}

#endif
