/* Settle impacts: a few more passes with time frozen, over the points that pushed in this tick.
 *
 * The substeps leave an impact half absorbed, and give an overlap the speed that pushes it out.
 * These passes find an extra impulse, which may take back all that the point gave, to bring each
 * speed to its target: zero, or the rebound. Friction and joints take part. */
#include "tick/solve/contacts/rebounds.h"

ALWAYS_INLINE void start_settling(const solver_context *s, const lane *lanes, contact_rows r,
                                  const wide *speeds) {
    late_rows *late = r.late;
    wide total = r.count > 1 ? r.patch->middle_total : w_all(0);
    EACH_POINT(i, 0, r.count) {
        total += r.points[i].total;
        late->points[i].target = w_all(0);
        late->points[i].impulse = (settling){0};
    }
    late->middle = late->tangent[0] = late->tangent[1] = late->tangent[2] = (settling){0};
    wide_mask takes_part = (late->unsettled > 0.0F) & (total > 0.0F);
    UNROLL for (uint32_t side = 0; side < 2; side++) late->shares[side] =
        w_where(takes_part, late->shares[side]);
    late->stiffness = w_where(takes_part, 1.0F / late->stiffness);
    late->friction_stiffness = w_where(takes_part, 1.0F / late->friction_stiffness);
    if (w_bits(late->restitution > 0.0F))
        aim_rebounds(s, lanes, r, speeds);
}

/* Returns the normal impulse of the whole tick. A point that has not pushed takes no part. */
ALWAYS_INLINE wide settle_points(contact_rows r, const wide *speeds, wide gain, wide momentum,
                                 contact_impulses *out) {
    wide step = r.head->step * gain;
    wide_mask takes_part = gain > 0.0F;
    wide errors = w_all(0);
    wide given = w_all(0);
    EACH_POINT(i, 0, r.count) {
        struct late_point *late = &r.late->points[i];
        wide total = r.points[i].total;
        wide error = speeds[i] - late->target;
        wide solved =
            w_where(takes_part & (total > 0.0F), w_max(late->impulse.extra - error * step, -total));
        out->pressure += out->points[i] = run_ahead(&late->impulse, solved, momentum);
        given += total + solved;
        errors += error;
    }
    if (r.count == 1)
        return given;
    wide total = r.patch->middle_total;
    step = r.patch->middle_step * gain * (1 / (float)r.count);
    wide solved =
        w_where(takes_part & (total > 0.0F), w_max(r.late->middle.extra - errors * step, -total));
    out->pressure += run_ahead(&r.late->middle, solved, momentum);
    return given + (total + solved);
}

/* A rebound can turn the slip round, and friction would then have done work. So there it opposes
 * the mean of the slips before and after, with no more than it has already given. */
ALWAYS_INLINE void temper_friction(contact_rows r, wide3 *slip, wide *pressure) {
    wide_mask rebounds = {0};
    EACH_POINT(i, 0, r.count)
        rebounds |= (r.late->points[i].target > 0.0F) & (r.points[i].total > 0.0F);
    wide3 given = r.head->tangent_total;
    wide square =
        given.x * given.x + given.y * given.y + (r.is_ball ? given.z * given.z : w_all(0));
    *slip = w3_select(rebounds, w3_add(*slip, r.late->slip), *slip);
    *pressure = w_select(rebounds, w_min(*pressure, w_sqrt(square) * w_inverse(r.head->friction)),
                         *pressure);
}

/* Friction over the whole tick stays within what the whole tick's pressure bears. */
ALWAYS_INLINE wide3 settle_friction(contact_rows r, wide3 slip, wide gain, wide pressure,
                                    wide momentum) {
    settling *tangent = r.late->tangent;
    wide3 total = r.head->tangent_total;
    if (w_bits(r.late->restitution > 0.0F))
        temper_friction(r, &slip, &pressure);
    wide3 extra = {tangent[0].extra, tangent[1].extra, tangent[2].extra};
    wide3 whole = w3_step(w3_add(total, extra), friction_change(r, slip), -gain);
    wide3 solved =
        w3_select(gain > 0.0F, w3_sub(within_friction(r, whole, pressure), total), (wide3){0});
    return (wide3){run_ahead(&tangent[0], solved.x, momentum),
                   run_ahead(&tangent[1], solved.y, momentum),
                   run_ahead(&tangent[2], solved.z, momentum)};
}

ALWAYS_INLINE void settle_batch(const batches *run, uint32_t batch, contact_rows r,
                                uint32_t number) {
    fetch_ahead(run, r, r.head, r.bytes / 2);
    const contact_speeds u = find_speeds(run->context, r);
    fetch_ahead(run, r, (char *)r.head + r.bytes / 2, r.bytes / 2);
    late_rows *late = r.late;
    if (number == 0)
        start_settling(run->context, run->lanes + (size_t)batch * LANES, r, u.points);
    if (number == 1) {
        wide gain = settling_gain(u.spares, late->per_load);
        late->stiffness *= gain;
        late->friction_stiffness *= gain;
    }
    wide momentum = settling_momentum(late->unsettled, number, run->context->settle_passes);
    contact_impulses impulses = {.spares = {late->shares[0], late->shares[1]}};
    wide pressure = settle_points(r, u.points, late->stiffness, momentum, &impulses);
    impulses.tangent = settle_friction(r, u.slip, late->friction_stiffness, pressure, momentum);
    emit_contacts(r, &impulses, run->deltas + (size_t)batch * LANES);
}

void WIDE(zoe__settle_contacts)(const batches *run, uint32_t number) {
    EACH_CONTACT_BATCH(settle_batch, run, number);
}
