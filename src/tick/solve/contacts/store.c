/* Writing what the solver found into the new world's contacts. */
#include "tick/common/effort.h"
#include "tick/common/effort_constants.h"
#include "tick/solve/contacts/rebounds.h"

typedef struct outcome {
    quad impulses[LANES], friction[LANES], torque[LANES], steady[LANES];
    wide approach;
    wide least_gap; /* In the last substep. */
    wide overlap;   /* The same, as a contact stores it. */
    wide strain;    /* The overlap at which its hardest point would bear its load. */
} outcome;

/* Friction that holds is a spring. Part of it is steady, and the rest fades, which damps it. */
ALWAYS_INLINE void relax_friction(const batches *run, uint32_t batch, contact_rows r, wide pressure,
                                  outcome *out) {
    const records contacts = contact_records(run, batch);
    float effort = run->context->effort;
    wide3 last = w3_scale(r.grip->tangent, w_all(effort));
    wide3 old_torque = w_gather(contacts.at, offsetof(contact, angular_impulse)).xyz;
    wide3 first =
        loaded_tangent(r, (wide4){w_gather(contacts.at, offsetof(contact, tangent_impulse)).xyz,
                                  w3_dot(old_torque, r.head->normal)});
    wide3 steady = loaded_tangent(r, w_gather(contacts.at, offsetof(contact, steady_impulse)));
    steady =
        within_friction(r, w3_step(steady, w3_sub(last, first), w_all(STEADY_FRICTION)), pressure);
    wide4 carried = stored_tangent(r, w3_step(steady, w3_sub(last, steady), w_all(FRICTION_KEPT)));
    wide3 torque = r.has_patch ? w3_scale(r.head->normal, carried.w) : (wide3){0};
    for (uint32_t k = 0; r.is_full && k < 2; k++)
        torque = w3_step(torque, r.frame->tangents[k], r.full->roll[k] * effort);
    const wide4 kept = stored_tangent(r, steady);
    w_scatter(out->steady, sizeof(quad), w3_snap(kept.xyz), w_snap(kept.w));
    w_scatter(out->friction, sizeof(quad), w3_snap(carried.xyz), w_all(0));
    w_scatter(out->torque, sizeof(quad), w3_snap(torque), w_all(0));
}

ALWAYS_INLINE wide find_outcome(const batches *run, uint32_t batch, contact_rows r, bool settled,
                                outcome *out) {
    const solver_context *s = run->context;
    wide closing = closing_pull(r.late);

    wide impulses[MANIFOLD_POINTS] = {0};
    wide middle = w_all(0);
    wide middle_given = w_all(0);
    if (r.count > 1) {
        middle = r.patch->middle * (1 / (float)r.count);
        middle_given = (settled ? r.patch->middle_total + r.middle->extra : r.patch->middle_total) *
                       (1 / (float)r.count);
    }
    wide total = w_all(0);
    wide pressure = w_all(0);
    wide hardest = w_all(0);
    wide approach = w_all(0);
    wide least = r.points->gap;
    EACH_POINT(i, 0, r.count) {
        const point_rows *p = &r.points[i];
        const struct late_point *late = &r.late->points[i];
        wide given =
            (settled ? p->total + r.settling->points[i].impulse.extra : p->total) + middle_given;
        wide carried = w_min(p->impulse + middle, given * (MOST_CARRIED / (float)s->substeps));
        impulses[i] =
            w_snap(s->effort *
                   (settled ? w_where(r.settling->points[i].target <= 0.0F, carried) : carried));
        hardest = w_max(hardest, w_min(p->impulse, carried));
        total += given;
        pressure += impulses[i];
        approach = w_max(approach,
                         w_where((given > 0.0F) & (late->speed < 0.0F),
                                 impact_speed(late->speed, closing, w_max(late->gap, w_all(0)))));
        least = w_min(least, p->gap);
    }
    out->strain = hardest * (SOFTNESS / PUSH_RATE * s->h) * w_inverse(r.head->step);
    out->least_gap = least * s->h;
    wide overlap = out->least_gap * (-1 / OVERLAP_UNIT);
    out->overlap = w_where(overlap > 0.0F, w_min(overlap, w_all(UINT16_MAX)));
    out->approach = w_where(approach >= s->laws->settings->hit_speed, approach);
    w_scatter(out->impulses, sizeof(quad), (wide3){impulses[0], impulses[1], impulses[2]},
              impulses[3]);
    if (r.has_grip)
        relax_friction(run, batch, r, pressure, out);
    return w_snap(total);
}

ALWAYS_INLINE void note_lanes(const solver_context *s, const lane *lanes, uint32_t bits,
                              uint32_t note) {
    for (uint32_t k = 0; bits >> k != 0 && lanes[k].item != NO_INDEX; k++)
        if (bits >> k & 1)
            add_notes(s->solved->notes, owner_index(s, &lanes[k]), note);
}

/* Settling converges slowly where a heavy body strikes a light one that is held. What it leaves
 * shows as a hop or a sinking. */
ALWAYS_INLINE void check_settling(const solver_context *s, const lane *lanes, contact_rows r) {
    wide blow = w_all(0);
    EACH_POINT(i, 0, r.count)
        blow = w_max(blow, -r.late->points[i].speed);
    wide lighter = w_max(r.late->shares[0], r.late->shares[1]);
    wide heavier = w_min(r.late->shares[0], r.late->shares[1]);
    wide_mask crushing = (heavier > 0.0F) & (lighter > heavier * CRUSHING_MASSES);
    wide_mask struck = (crushing & (blow > CALM_SPEED)) | ((heavier > 0.0F) & (blow > HARD_BLOW) &
                                                           (lighter > heavier * UNEVEN_MASSES));
    if (!w_bits(struck | crushing))
        return;
    const contact_speeds u = find_speeds(s, r);
    wide left = w_all(0);
    wide fastest = w_all(0);
    EACH_POINT(i, 0, r.count) {
        wide_mask pushed = r.points[i].total + r.settling->points[i].impulse.extra > 0.0F;
        left = w_max(left, w_where(pushed, w_abs(u.points[i] - r.settling->points[i].target)));
        fastest = w_max(fastest, w_where(r.points[i].total > 0.0F, w_abs(u.points[i])));
    }
    uint32_t bits = w_bits(struck & (left > w_max(blow * UNSETTLED_SHARE, w_all(UNSETTLED_SPEED))));
    note_lanes(s, lanes, bits, SOLVED_UNSETTLED);
    bits = w_bits((struck | crushing) & (fastest > THROWN_FACTOR * w_max(blow, w_all(HARD_BLOW))));
    note_lanes(s, lanes, bits, SOLVED_THROWN);
}

/* Where rebounds share a body, too few passes can overshoot, which would gain energy. The base
 * number can also fall short, which adds up in a body that is fast enough for inner ticks. */
ALWAYS_INLINE void check_rebounds(const solver_context *s, const lane *lanes, contact_rows r) {
    const contact_speeds u = find_speeds(s, r);
    const bool must_reach = s->laws->inner_level > 0 && s->settle_passes == SETTLE_PASSES;
    wide_mask missed = {0};
    EACH_POINT(i, 0, r.count) {
        const struct settling_point *point = &r.settling->points[i];
        wide error = u.points[i] - point->target;
        missed |= (point->target > CALM_SPEED) & (r.points[i].total + point->impulse.extra > 0.0F) &
                  ((must_reach ? w_abs(error) : error) > point->target * REBOUND_ERROR);
    }
    note_lanes(s, lanes, w_bits(missed), SOLVED_UNSETTLED);
}

/* No stiffness would open an overlap that locks keep. */
static bool is_locked_shut(const solver_context *s, const lane *of, const contact *c) {
    const body_frame *a = &s->frames[local_index(s, of->a)];
    const body_frame *b = &s->frames[local_index(s, of->b)];
    quad eases = {a->root.x[3] + b->root.x[3], a->root.y[3] + b->root.y[3],
                  a->root.z[3] + b->root.z[3], 0};
    quad normal = LOAD_VECTOR(c, normal);
    return quad_dot(normal * eases, normal) < LEAST_MOBILITY * (a->inverse_mass + b->inverse_mass);
}

ALWAYS_INLINE void report_sag(const solver_context *s, const lane *of, const contact *c,
                              const contact_link *link, float sag) {
    float allowed = allowed_sag(link->thickness);
    if (sag <= allowed ||
        !(s->forces->notes[owner_index(s, of)] & BODY_PARTICLE || is_locked_shut(s, of, c)))
        report_strain(s, of, sag, allowed);
}

ALWAYS_INLINE void store_batch(const batches *run, uint32_t batch, contact_rows r,
                               uint32_t settle_passes) {
    const solver_context *s = run->context;
    const contact_set *set = run->source;
    fetch_hot(run, r, 0);
    fetch_late(run, r);
    prefetch_contacts(run, batch + 2, 0);
    outcome out;
    wide total = find_outcome(run, batch, r, settle_passes > 0, &out);
    fetch_hot(run, r, 1);
    if (settle_passes > 0)
        fetch_settling(run, r);
    const lane *lanes = run->lanes + (size_t)batch * LANES;
    bool closed = is_closed(s);
    if (closed && settle_passes > 0) {
        check_settling(s, lanes, r);
        if (w_bits(r.settling->restitution > 0.0F)) {
            check_rebounds(s, lanes, r);
            finish_rebounds(run, lanes, r);
        }
    }
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
        contact *c = &set->contacts[lanes[k].item];
        if (closed)
            report_sag(s, &lanes[k], c, &set->links[lanes[k].item], out.strain[k]);
        store_quad(c, offsetof(contact, normal_impulses), out.impulses[k]);
        const quad none = {0};
        store_quad(c, offsetof(contact, angular_impulse),
                   quad_with(r.has_grip ? out.torque[k] : none, total[k]));
        store_quad(c, offsetof(contact, steady_impulse), r.has_grip ? out.steady[k] : none);
        c->tangent_impulse = quad_xyz(r.has_grip ? out.friction[k] : none);
        c->overlap = (uint16_t)out.overlap[k];
        uint8_t touched = c->flags & CONTACT_TOUCHING;
        uint8_t touches = (total[k] > 0) | (out.least_gap[k] <= (float)touched * TOUCHING_GAP);
        set->hit_speeds[lanes[k].item] = out.approach[k];
        if ((touched != touches) | (out.approach[k] > 0)) {
            c->flags ^= touched ^ touches;
            add_notes(s->solved->notes, owner_index(s, &lanes[k]), SOLVED_EVENTFUL);
        }
    }
}

void WIDE(zoe__store_contacts)(const batches *run, uint32_t number) {
    (void)number;
    BY_FORM(EACH_BATCH, store_batch, run, run->context->settle_passes)
}
