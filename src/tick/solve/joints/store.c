/* Writing what the solver found into the new world's joints. */
#include "tick/common/effort.h"
#include "tick/common/effort_constants.h"
#include "tick/solve/joints/axial.h"

/* A joint_state for each lane, up to the angle. */
typedef struct joint_outcome {
    quad quads[LANES][4];
} joint_outcome;

ALWAYS_INLINE void set_quads(joint_outcome *out, uint32_t which, wide3 xyz, wide w) {
    w_scatter(&out->quads[0][which], sizeof out->quads[0], w3_snap(xyz), w_snap(w));
}

ALWAYS_INLINE bool is_nearly_still(const joint_link *link, uint32_t side) {
    const body *b = link->ends[side];
    return v3_length(b->velocity) + v3_length(b->spin) * v3_length(link->arms[side]) <
           FIRMING_SPEED;
}

/* An angle that gives lets the end of a long body droop further. */
ALWAYS_INLINE float allowed_strain(const solver_context *s, const lane *of, const joint *j,
                                   const joint_link *link) {
    const body *owner = link->ends[link->swapped];
    float length = link->form >= FORM_TYPED ? 2 * owner->traits->shape->bounding_radius : 0;
    float lever = clamp_f(length / ANGLE_ARM, 1, MOST_LEVER);
    if (link->form == JOINT_FORM(WELD)) {
        /* Welds in a row make one long body. The load's own arm tells how long. */
        float arm = v3_length(j->state.torque) / max_f(v3_length(j->state.force), FLT_MIN);
        float span = length * (float)size_of(s->islands, island_of(s->islands, owner_index(s, of)));
        lever = max_f(lever, min_f(arm, 0.5F * span) / ANGLE_ARM);
    }
    return allowed_gap(owner) / lever;
}

/* A joint that holds a weight still may firm up unpaid: that lifts the weight no higher than it
 * sank from. A swing would be pumped, and a load that no weight explains may be a gap that cannot
 * close. */
ALWAYS_INLINE float firmness_of(const solver_context *s, const lane *of, const joint *j,
                                const joint_link *link, float share) {
    if (share < 1 && is_nearly_still(link, 0) && is_nearly_still(link, 1)) {
        float most = WEIGHT_LEVERAGE * island_load(s->islands, owner_index(s, of));
        if (v3_length(j->state.force) < most && v3_length(j->state.torque) < most)
            share = min_f(share * (1 + FIRMING_RATE * s->laws->dt), 1);
    }
    return share * (s->effort * s->effort);
}

ALWAYS_INLINE void store_batch(const batches *run, size_t batch, joint_form form) {
    const solver_context *s = run->context;
    const joint_links *set = run->source;
    const joint_rows *all = (const joint_rows *)(run->rows + batch * joint_bytes(form));
    const joint_head *head = (const joint_head *)all;
    const axial_rows *axial = form >= FORM_TYPED ? &all->axial : NULL;
    const wide none = {0};
    wide rate = w_all(1 / s->laws->dt);
    wide effort = w_all(s->effort);
    wide3 push = head->total_push;
    wide3 twist = axial ? all->anchor.total_twist : (wide3){0};
    if (s->settle_passes > 0) {
        const joint_settling *late =
            form == FORM_ISOTROPIC ? &((const isotropic_rows *)all)->late : &all->anchor.late;
        wide_mask idle = late->gain == 0.0F;
        push = w3_select(idle, push, w3_add(push, late->push));
        twist = axial ? w3_select(idle, twist, w3_add(twist, all->anchor.extra_twist)) : twist;
    }
    fetch_joints(run, batch + 2);
    joint_outcome out;
    set_quads(&out, 0, w3_scale(head->push, effort), axial ? axial->limit * effort : none);
    set_quads(&out, 1, axial ? w3_scale(all->anchor.twist, effort) : (wide3){0},
              axial ? axial->motor * effort : none);
    set_quads(&out, 2, w3_scale(push, rate), axial ? axial->spring * effort : none);
    set_quads(&out, 3, w3_scale(twist, rate),
              axial ? axial->swing * swing_scale(form, s->effort) : none);

    const lane *lanes = run->lanes + batch * LANES;
    wide strain = head->strain * (s->h / JOINT_RATE);
    bool closed = is_closed(s);
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
        joint *j = &set->joints[lanes[k].item];
        const joint_link *link = &set->links[lanes[k].item];
        memcpy(&j->state, out.quads[k], sizeof out.quads[k]);
        if (closed)
            report_strain(s, &lanes[k], strain[k], allowed_strain(s, &lanes[k], j, link));
        j->state.firmness = firmness_of(s, &lanes[k], j, link, head->firmness[k]);
        j->state.springing = head->springing[k] > 1 || (axial && has_just_struck(axial, k));
        if (form == JOINT_FORM(HINGE) || form == JOINT_FORM(GEAR) || has_six_axes(form))
            j->state.angle = whole_turns(j->state.angle) + (double)axial->next[k] + 0.0;
        uint32_t notes =
            link->partner_moves || (axial && axial->powered &&
                                    is_running(s->laws, &j->record->spec.tuning.motor, axial, k))
                ? SOLVED_RESTLESS
                : 0;
        if (link->breakable && is_overloaded(j)) {
            notes = SOLVED_RESTLESS | SOLVED_BROKEN;
            s->solved->any_broken = true;
        }
        if (notes)
            add_notes(s->solved->notes, owner_index(s, &lanes[k]), notes);
    }
}

void WIDE(zoe__store_joints)(const batches *run, uint32_t number) {
    (void)number;
    for (size_t batch = 0; batch < run->count; batch++) {
        if (run->form == FORM_ISOTROPIC)
            store_batch(run, batch, FORM_ISOTROPIC);
        else
            store_batch(run, batch, run->form);
    }
}
