/* Collide: one substep of every contact. It reads the bodies, and writes only its own rows and its
 * own slots of the delta buffer. */
#include "tick/common/effort_constants.h"
#include "tick/solve/contacts/impulses.h"

typedef struct substep {
    float per_substep; /* 1 / h */
    float effort, per_effort;
    bool first;
} substep;

/* A body predicts its last change again, so a point's true speed lies midway between its speed
 * before and its predicted one. That gives the gap without reading how far the bodies have moved.
 */
ALWAYS_INLINE void follow_gaps(contact_rows r, const wide *predicted, const substep *now) {
    if (now->first) {
        r.late->closing = (r.points->speed - predicted[0]) * now->per_substep;
        return;
    }
    EACH_POINT(i, 0, r.count) {
        r.points[i].speed = 0.5F * (r.points[i].speed + predicted[i]);
        r.points[i].gap += r.points[i].speed;
    }
}

/* With more effort a point is stiffer, but it must not hurry to undo an overlap that it took while
 * it was soft: that would be work from nowhere. */
ALWAYS_INLINE wide push_apart(wide impulse, wide step, wide speed, wide gap, const substep *now) {
    if (now->effort == 1)
        return w_max(impulse * (1 - SOFTNESS) - step * (speed + gap_bias(gap)), w_all(0));
    wide bias = gap_bias(gap * now->per_effort);
    wide held = w_min(impulse * (1 - SOFTNESS) - step * (bias * now->effort),
                      impulse - step * w_min(bias * EASED_RATE, w_all(-EASED_SPEED)));
    return w_max(held - step * speed, w_all(0));
}

ALWAYS_INLINE void solve_points(contact_rows r, const wide *predicted, const substep *now,
                                contact_impulses *out) {
    wide speeds = w_all(0);
    wide gaps = w_all(0);
    EACH_POINT(i, 0, r.count) {
        point_rows *p = &r.points[i];
        wide speed = p->speed + r.head->lead * (predicted[i] - p->speed);
        out->points[i] = p->impulse = push_apart(p->impulse, r.head->step, speed, p->gap, now);
        p->total += p->impulse;
        out->pressure = i > 0 ? out->pressure + p->impulse : p->impulse;
        speeds = i > 0 ? speeds + speed : speed;
        gaps = i > 0 ? gaps + p->gap : p->gap;
    }
    if (r.count == 1)
        return;
    patch_rows *patch = r.patch;
    float each = 1 / (float)r.count;
    patch->middle = push_apart(patch->middle, patch->middle_step, speeds * each, gaps * each, now);
    patch->middle_total += patch->middle;
    out->pressure += patch->middle;
}

ALWAYS_INLINE void solve_friction(contact_rows r, const contact_speeds *u, contact_impulses *out) {
    if (!r.has_grip)
        return;
    out->tangent = r.grip->tangent =
        within_friction(r, w3_sub(r.grip->tangent, friction_change(r, u->slip)), out->pressure);
    r.grip->total = w3_add(r.grip->total, r.grip->tangent);
    if (!r.is_full)
        return;
    full_rows *full = r.full;
    UNROLL for (uint32_t k = 0; k < 2; k++) full->roll[k] -= u->roll[k] * full->roll_step;
    within_circle(full->roll, full->roll_radius * out->pressure);
    UNROLL for (uint32_t k = 0; k < 2; k++) out->roll[k] = full->roll[k];
}

ALWAYS_INLINE void collide_batch(const batches *run, uint32_t batch, contact_rows r,
                                 const substep *now) {
    delta_pair *deltas = run->deltas + (size_t)batch * LANES;
    fetch_hot(run, r, 0);
    UNROLL for (uint32_t side = 0; side < 2; side++) if (r.is_full && !now->first) r.sides[side]
        .arm = w3_add(r.sides[side].arm, r.full->drifts[side]);
    const contact_speeds u = find_speeds(run->context, r);
    contact_impulses impulses = {0};
    fetch_hot(run, r, 1);
    follow_gaps(r, u.points, now);
    solve_points(r, u.points, now, &impulses);
    fetch_deltas(run, batch);
    solve_friction(r, &u, &impulses);
    emit_contacts(r, &impulses, deltas);
}

void WIDE(zoe__collide_contacts)(const batches *run, uint32_t number) {
    const solver_context *s = run->context;
    const substep now = {1 / s->h, s->effort, 1 / s->effort, number == 0};
    BY_FORM(EACH_BATCH_OR_GROUNDED, collide_batch, run, &now)
}
