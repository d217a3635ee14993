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
        r.settling->points[i].target = w_all(0);
        r.settling->points[i].impulse = (settling){0};
    }
    if (r.count > 1)
        *r.middle = (settling){0};
    wide_mask takes_part = (r.settling->unsettled > 0.0F) & (total > 0.0F);
    UNROLL for (uint32_t side = 0; side < 2; side++) late->shares[side] =
        w_where(takes_part, late->shares[side]);
    r.settling->gain = w_where(takes_part, 1.0F / r.settling->gain);
    if (r.has_grip)
        *r.settling_grip =
            (settling_grip){.gain = w_where(takes_part, 1.0F / r.settling_grip->gain)};
    if (w_bits(r.settling->restitution > 0.0F))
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
        wide total = r.points[i].total;
        wide error = speeds[i] - r.settling->points[i].target;
        wide solved = w_where(takes_part & (total > 0.0F),
                              w_max(r.settling->points[i].impulse.extra - error * step, -total));
        out->pressure += out->points[i] =
            run_ahead(&r.settling->points[i].impulse, solved, momentum);
        given += total + solved;
        errors += error;
    }
    if (r.count == 1)
        return given;
    wide total = r.patch->middle_total;
    step = r.patch->middle_step * gain * (1 / (float)r.count);
    wide solved =
        w_where(takes_part & (total > 0.0F), w_max(r.middle->extra - errors * step, -total));
    out->pressure += run_ahead(r.middle, solved, momentum);
    return given + (total + solved);
}

/* A rebound can turn the slip round, and friction would then have done work. So there it opposes
 * the mean of the slips before and after, with no more than it has already given. */
ALWAYS_INLINE void temper_friction(contact_rows r, wide3 *slip, wide *pressure) {
    wide_mask rebounds = {0};
    EACH_POINT(i, 0, r.count)
        rebounds |= (r.settling->points[i].target > 0.0F) & (r.points[i].total > 0.0F);
    wide3 given = r.grip->total;
    wide square =
        given.x * given.x + given.y * given.y + (r.has_patch ? w_all(0) : given.z * given.z);
    *slip = w3_select(rebounds, w3_add(*slip, *r.first_slip), *slip);
    *pressure = w_select(rebounds, w_min(*pressure, w_sqrt(square) * w_inverse(r.grip->friction)),
                         *pressure);
}

/* Friction over the whole tick stays within what the whole tick's pressure bears. */
ALWAYS_INLINE wide3 settle_friction(contact_rows r, wide3 slip, wide gain, wide pressure,
                                    wide momentum) {
    settling *tangent = r.settling_grip->tangent;
    wide3 total = r.grip->total;
    if (w_bits(r.settling->restitution > 0.0F))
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
    fetch_hot(run, r, 0);
    if (number < 2)
        fetch_late(run, r);
    const contact_speeds u = find_speeds(run->context, r);
    fetch_hot(run, r, 1);
    late_rows *late = r.late;
    if (number == 0)
        start_settling(run->context, run->lanes + (size_t)batch * LANES, r, u.points);
    if (number == 1) {
        wide gain = settling_gain(u.spares, late->per_load);
        r.settling->gain *= gain;
        if (r.has_grip)
            r.settling_grip->gain *= gain;
    }
    wide momentum = settling_momentum(r.settling->unsettled, number, run->context->settle_passes);
    contact_impulses impulses = {0};
    UNROLL for (uint32_t side = 0; side < 2; side++) if (number == 0) impulses.spares[side] =
        late->shares[side];
    fetch_settling(run, r);
    wide pressure = settle_points(r, u.points, r.settling->gain, momentum, &impulses);
    fetch_deltas(run, batch);
    if (r.has_grip)
        impulses.tangent = settle_friction(r, u.slip, r.settling_grip->gain, pressure, momentum);
    emit_contacts(r, &impulses, run->deltas + (size_t)batch * LANES);
}

void WIDE(zoe__settle_contacts)(const batches *run, uint32_t number) {
    BY_FORM(EACH_BATCH_OR_GROUNDED, settle_batch, run, number)
}
