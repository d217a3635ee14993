/* Collide: one substep of every contact. It reads the bodies, and writes only its own rows and its
 * own slots of the delta buffer.
 *
 * An error is a row's speed, less the speed wanted, divided among the body's constraints. */
#include "tick/solve/contacts/rows.h"

typedef struct substep {
    float per_substep; /* 1 / h */
    bool first;
} substep;

typedef struct pair_speeds {
    wide3 linear; /* b's less a's. */
    wide3 a, b;   /* Scaled spins. */
} pair_speeds;

ALWAYS_INLINE pair_speeds gather_speeds(const solver_context *s, const batch_ends *ends) {
    wide_motion a = gather_motion(s, ends->a);
    wide_motion b = gather_motion(s, ends->b);
    return (pair_speeds){w3_sub(b.linear, a.linear), a.angular, b.angular};
}

/* A body predicts its last change again, so a point's true speed lies midway between its speed
 * before and its predicted one. That gives the gap without reading how far the bodies have moved.
 */
ALWAYS_INLINE void follow_gaps(contact_rows r, const pair_speeds *u, const substep *now,
                               wide *speeds) {
    wide parting = w3_dot(u->linear, r.head->normal);
    EACH_POINT(i, 0, r.count) {
        speeds[i] = with_spins(r, i, parting, u->a, u->b);
        if (r.is_full)
            speeds[i] += r.full->point_speeds[i];
    }
    if (now->first) {
        r.late->closing = (r.points->speed - speeds[0]) * now->per_substep;
        return;
    }
    EACH_POINT(i, 0, r.count) {
        r.points[i].speed = 0.5F * (r.points[i].speed + speeds[i]);
        r.points[i].gap += r.points[i].speed;
    }
}

/* First all the points move together, as far as that helps; for a level landing that is the whole
 * answer. Then each takes a step of its own, short enough for all to be taken at once. Taking
 * them in turn would favour a side, and makes stacks of thin slabs flutter. */
ALWAYS_INLINE void solve_points(contact_rows r, const wide *speeds, wide *changes) {
    wide errors[MANIFOLD_POINTS] = {0};
    wide gives[MANIFOLD_POINTS] = {0};
    wide sum = w_all(0);
    wide least = r.points[0].impulse;
    EACH_POINT(i, 0, r.count) {
        const point_rows *p = &r.points[i];
        gives[i] = w_where(p->gap <= 0.0F, p->give);
        errors[i] = r.head->share * (speeds[i] + gap_bias(p->gap)) + gives[i] * p->impulse;
        sum += errors[i];
        least = w_min(least, p->impulse);
    }
    wide common = r.count > 1 ? w_max(-sum * r.patch->common_step, -least) : w_all(0);
    EACH_POINT(i, 0, r.count) {
        point_rows *p = &r.points[i];
        wide impulse = p->impulse;
        if (r.count > 1) {
            errors[i] += common * (r.patch->row_sums[i] + gives[i]);
            impulse += common;
        }
        wide solved = w_max(impulse - errors[i] * p->step, w_all(0));
        changes[i] = solved - p->impulse;
        p->impulse = solved;
        p->total += solved;
    }
}

ALWAYS_INLINE wide solve_twist(contact_rows r, const pair_speeds *u, const wide *changes,
                               wide pressure) {
    patch_rows *patch = r.patch;
    wide speed = lever_speed(&patch->twist_levers, u->a, u->b);
    wide error = r.head->share * (r.is_full ? speed + r.full->twist_speed : speed);
    EACH_POINT(i, 0, r.count)
        error += patch->to_twist[i] * changes[i];
    wide most = patch->twist_radius * pressure;
    wide old = patch->twist;
    patch->twist = w_min(w_max(old - error * patch->twist_step, -most), most);
    return patch->twist - old;
}

ALWAYS_INLINE void solve_friction(contact_rows r, const pair_speeds *u, const wide *changes,
                                  wide twist_change, wide pressure) {
    head_rows *head = r.head;
    wide friction[2];
    UNROLL for (uint32_t k = 0; k < 2; k++) {
        wide speed =
            w3_dot(u->linear, r.tangent->axes[k]) + lever_speed(&r.tangent->levers[k], u->a, u->b);
        wide error = head->share * (r.is_full ? speed + r.full->tangent_speeds[k] : speed);
        EACH_POINT(i, 0, r.count)
            error += r.arms[i].to_tangent[k] * changes[i];
        if (r.has_patch)
            error += r.patch->twist_to_tangent[k] * twist_change;
        friction[k] = r.tangent->impulses[k] - error * head->tangent_step;
    }
    within_circle(friction, head->friction * pressure);
    r.tangent->impulses[0] = friction[0];
    r.tangent->impulses[1] = friction[1];
}

/* These rows are rare, so their couplings are not kept: `turned` is what the others have done. */
ALWAYS_INLINE void solve_roll(contact_rows r, const pair_speeds *u, levers turned, wide pressure) {
    full_rows *full = r.full;
    UNROLL for (uint32_t k = 0; k < 2; k++) {
        const levers *l = &full->roll_levers[k];
        wide error = r.head->share * (lever_speed(l, u->a, u->b) + full->roll_speeds[k]) +
                     lever_speed(l, turned.a, turned.b);
        full->roll[k] -= error * full->roll_step;
    }
    within_circle(full->roll, full->roll_radius * pressure);
}

ALWAYS_INLINE void solve_ball_friction(contact_rows r, const pair_speeds *u) {
    ball_rows *ball = r.ball;
    wide3 normal = r.head->normal;
    wide3 spin = w3_step(w3_scale(u->a, ball->arm_a), u->b, ball->arm_b);
    wide3 slip =
        w3_add(w3_step(u->linear, normal, -w3_dot(u->linear, normal)), w3_cross(normal, spin));
    ball->tangent_impulse =
        within_sphere(w3_step(ball->tangent_impulse, slip, -r.head->tangent_step),
                      r.head->friction * r.points->impulse);
}

ALWAYS_INLINE void collide_batch(const batches *run, uint32_t batch, contact_rows r,
                                 const substep *now) {
    wide speeds[MANIFOLD_POINTS] = {0};
    wide changes[MANIFOLD_POINTS] = {0};
    delta_pair *deltas = run->deltas + (size_t)batch * LANES;
    fetch_ahead(run, r, r.head, r.hot_bytes / 2);
    if (run->streaming)
        prefetch_bytes(deltas, LANES * sizeof *deltas, LANES * sizeof *deltas);
    const pair_speeds u = gather_speeds(run->context, &r.head->ends);
    follow_gaps(r, &u, now, speeds);
    solve_points(r, speeds, changes);
    fetch_ahead(run, r, (char *)r.head + r.hot_bytes / 2, r.hot_bytes / 2);
    if (r.is_ball) {
        solve_ball_friction(r, &u);
        emit_ball(r, deltas);
        return;
    }

    wide pressure = r.points[0].impulse;
    EACH_POINT(i, 1, r.count)
        pressure += r.points[i].impulse;
    const wide old_friction[] = {r.tangent->impulses[0], r.tangent->impulses[1]};
    wide twist_change = r.has_patch ? solve_twist(r, &u, changes, pressure) : w_all(0);
    solve_friction(r, &u, changes, twist_change, pressure);
    if (r.is_full) {
        levers turned = levers_scaled(&r.patch->twist_levers, twist_change);
        EACH_POINT(i, 0, r.count)
            turned = levers_step(turned, &r.arms[i].levers, changes[i]);
        UNROLL for (uint32_t k = 0; k < 2; k++) turned =
            levers_step(turned, &r.tangent->levers[k], r.tangent->impulses[k] - old_friction[k]);
        solve_roll(r, &u, turned, pressure);
    }
    emit_contacts(r, deltas);
}

void WIDE(zoe__collide_contacts)(const batches *run, uint32_t number) {
    const substep now = {1 / run->context->h, number == 0};
    EACH_CONTACT_BATCH(collide_batch, run, &now);
}
