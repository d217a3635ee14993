/* Writing what the solver found into the new world's contacts. */
#include "tick/solve/contacts/rows.h"

typedef struct outcome {
    quad impulses[LANES], friction[LANES], torque[LANES]; /* torque[3] is the total. */
    wide approach;
    wide least_gap; /* In the last substep. */
} outcome;

ALWAYS_INLINE void find_outcome(const batches *run, contact_rows r, bool settled, outcome *out) {
    const solver_context *s = run->context;
    wide pull = r.late->pull;
    wide closing = w_min(w_max(r.late->closing, -pull), pull);

    wide impulses[MANIFOLD_POINTS] = {0};
    wide total = w_all(0);
    wide approach = w_all(0);
    wide least = r.points->gap;
    EACH_POINT(i, 0, r.count) {
        const point_rows *p = &r.points[i];
        const struct late_point *late = &r.late->points[i];
        wide given = settled ? p->total + late->extra : p->total;
        wide carried = w_min(p->impulse, given * (MOST_CARRIED / (float)s->substeps));
        impulses[i] = w_snap(settled ? w_where(late->target <= 0.0F, carried) : carried);
        total += given;
        approach = w_max(approach,
                         w_where((given > 0.0F) & (late->speed < 0.0F),
                                 impact_speed(late->speed, closing, w_max(late->gap, w_all(0)))));
        least = w_min(least, p->gap);
    }
    out->least_gap = least * s->h;
    out->approach = w_where(approach >= s->laws->settings->hit_speed, approach);
    wide3 friction = r.is_ball ? r.ball->tangent_impulse
                               : w3_step(w3_scale(r.tangent->axes[0], r.tangent->impulses[0]),
                                         r.tangent->axes[1], r.tangent->impulses[1]);
    wide3 torque = r.has_patch ? w3_scale(r.head->normal, r.patch->twist) : (wide3){0};
    for (uint32_t k = 0; r.is_full && k < 2; k++)
        torque = w3_step(torque, r.tangent->axes[k], r.full->roll[k]);
    w_scatter(out->impulses, sizeof(quad), (wide3){impulses[0], impulses[1], impulses[2]},
              impulses[3]);
    w_scatter(out->friction, sizeof(quad), w3_snap(friction), w_all(0));
    w_scatter(out->torque, sizeof(quad), w3_snap(torque), w_snap(total));
}

ALWAYS_INLINE void store_batch(const batches *run, uint32_t batch, contact_rows r,
                               uint32_t settle_passes) {
    const solver_context *s = run->context;
    const contact_set *set = run->source;
    prefetch_contacts(run, batch + 1, 0);
    outcome out;
    find_outcome(run, r, settle_passes > 0, &out);
    const lane *lanes = run->lanes + (size_t)batch * LANES;
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
        contact *c = &set->contacts[lanes[k].item];
        store_quad(c, offsetof(contact, normal_impulses), out.impulses[k]);
        store_quad(c, offsetof(contact, angular_impulse), out.torque[k]);
        c->tangent_impulse = quad_xyz(out.friction[k]);
        uint16_t touched = c->flags & CONTACT_TOUCHING;
        uint16_t touches =
            (out.torque[k][3] > 0) | (out.least_gap[k] <= (float)touched * TOUCHING_GAP);
        set->hit_speeds[lanes[k].item] = out.approach[k];
        if ((touched != touches) | (out.approach[k] > 0)) {
            c->flags ^= touched ^ touches;
            add_notes(s->solved->notes, owner_index(s, &lanes[k]), SOLVED_EVENTFUL);
        }
    }
}

void WIDE(zoe__store_contacts)(const batches *run, uint32_t number) {
    (void)number;
    EACH_CONTACT_BATCH(store_batch, run, run->context->settle_passes);
}
