/* Settle impacts: a few more passes with time frozen, over the points that pushed in this tick.
 *
 * The substeps leave an impact half absorbed, and give an overlap the speed that pushes it out.
 * These passes find an extra impulse, which may take back all that the point gave, to bring each
 * speed to its target: zero, or the rebound. Each pass overshoots a little, to converge sooner. */
#include "tick/solve/contacts/rows.h"

/* Every point's speed is reversed from what it was at one moment, the start of the tick, which
 * conserves energy also where impacts meet (Moreau's law). Gravity's work since then is added. */
ALWAYS_INLINE void aim_rebounds(const solver_context *s, contact_rows r, const wide *speeds) {
    wide pull = r.late->pull;
    wide closing = w_min(w_max(r.late->closing, -pull), pull);
    wide least = w_max(pull * (LEAST_BOUNCE_TICKS * s->laws->dt), w_all(LEAST_BOUNCE));
    EACH_POINT(i, 0, r.count) {
        struct late_point *late = &r.late->points[i];
        wide opened = (r.points[i].gap + speeds[i]) * s->h - late->gap;
        wide rebound =
            w_select(late->speed < 0.0F, impact_speed(late->speed, closing, -opened), -late->speed);
        late->target = w_where(w_abs(rebound) > least, r.late->restitution * rebound);
    }
}

/* A point that takes no part gets a step of 0. */
ALWAYS_INLINE void start_settling(const solver_context *s, contact_rows r, const wide *speeds) {
    wide_mask unsettled = r.late->unsettled > 0.0F;
    wide_mask all_pushed = unsettled;
    wide all = w_all(0);
    EACH_POINT(i, 0, r.count) {
        point_rows *p = &r.points[i];
        struct late_point *late = &r.late->points[i];
        wide_mask pushed = unsettled & (p->total > 0.0F);
        p->step = w_where(pushed, w_inverse(late->self));
        late->target = late->extra = late->previous = w_all(0);
        all_pushed &= pushed;
        if (r.count > 1)
            all += r.patch->row_sums[i];
    }
    if (r.count > 1)
        r.patch->common_step = w_where(all_pushed, w_inverse(all));
    if (w_bits(r.late->restitution > 0.0F))
        aim_rebounds(s, r, speeds);
}

ALWAYS_INLINE void settle_batch(const batches *run, uint32_t batch, contact_rows r,
                                uint32_t number) {
    fetch_ahead(run, r, r.head, (size_t)((char *)r.tangent - (char *)r.head));
    fetch_ahead(run, r, r.late, r.bytes - r.hot_bytes);
    wide_motion a = gather_motion(run->context, r.head->ends.a);
    wide_motion b = gather_motion(run->context, r.head->ends.b);
    wide share = number == 0 ? r.head->share : share_of(a.spare, b.spare);
    wide parting = w3_dot(w3_sub(b.linear, a.linear), r.head->normal);
    wide speeds[MANIFOLD_POINTS] = {0};
    EACH_POINT(i, 0, r.count) {
        speeds[i] = with_spins(r, i, parting, a.angular, b.angular);
        if (r.is_full)
            speeds[i] += r.full->point_speeds[i];
    }
    if (number == 0)
        start_settling(run->context, r, speeds);

    wide errors[MANIFOLD_POINTS] = {0};
    wide sum = w_all(0);
    EACH_POINT(i, 0, r.count) {
        errors[i] = share * (speeds[i] - r.late->points[i].target);
        sum += errors[i];
    }
    wide common = r.count > 1 ? -sum * r.patch->common_step : w_all(0);
    float overshoot = number + 1 < SETTLE_PASSES ? OVERSHOOT : 0;
    wide_mask pushes = {0};
    wide pressure = w_all(0);
    levers turn = {0};
    EACH_POINT(i, 0, r.count) {
        point_rows *p = &r.points[i];
        struct late_point *late = &r.late->points[i];
        wide extra = late->extra;
        if (r.count > 1) {
            errors[i] += common * r.patch->row_sums[i];
            extra += common;
        }
        wide solved = w_max(extra - errors[i] * p->step, -p->total);
        EACH_POINT(j, i + 1, r.count)
            errors[j] += r.couplings[pair_index(i, j)] * (solved - extra);
        late->extra = solved + overshoot * (solved - late->previous);
        late->previous = solved;
        pushes |= solved > -p->total;
        pressure += late->extra;
        if (!r.is_ball)
            turn = i == 0 ? levers_scaled(&r.arms[i].levers, late->extra)
                          : levers_step(turn, &r.arms[i].levers, late->extra);
    }
    delta_pair *deltas = run->deltas + (size_t)batch * LANES;
    emit_deltas(deltas, w3_scale(r.head->normal, pressure), w_where(pushes, w_all(1)), turn.a,
                turn.b);
}

void WIDE(zoe__settle_contacts)(const batches *run, uint32_t number) {
    EACH_CONTACT_BATCH(settle_batch, run, number);
}
