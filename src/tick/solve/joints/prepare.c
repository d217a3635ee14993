/* Setting up joint rows from the world's records. */
#include "tick/solve/joints/axial.h"
#include "tick/solve/joints/types.h"

/* Sets what follows from the joints alone, and returns their states. */
ALWAYS_INLINE records prepare_head(const batches *run, const lane *lanes, joint_head *head) {
    static const joint_state no_state;
    static const joint_link no_link;
    const solver_context *s = run->context;
    const joint_links *set = run->source;
    records links;
    records states;
    int32_t swapped[LANES];
    for (uint32_t k = 0; k < LANES; k++) {
        uint32_t item = lanes[k].item;
        const joint_link *link = item != NO_INDEX ? &set->links[item] : &no_link;
        head->ends.a[k] = end_of(s, link->swapped ? lanes[k].b : lanes[k].a);
        head->ends.b[k] = end_of(s, link->swapped ? lanes[k].a : lanes[k].b);
        swapped[k] = -(int32_t)link->swapped;
        links.at[k] = link;
        states.at[k] = item != NO_INDEX ? &set->joints[item].state : &no_state;
    }
    memcpy(&head->swapped, swapped, sizeof swapped);
    head->offset = w_gather(links.at, offsetof(joint_link, offset)).xyz;
    head->arms[0] = w_gather(links.at, offsetof(joint_link, arms[0])).xyz;
    head->arms[1] = w_gather(links.at, offsetof(joint_link, arms[1])).xyz;
    head->old_arms[0] = head->arms[0];
    head->old_arms[1] = head->arms[1];
    head->push = w3_scale(w_gather(states.at, offsetof(joint_state, linear_impulse)).xyz,
                          w_all(1 / s->effort));
    float firmness[LANES];
    for (uint32_t k = 0; k < LANES; k++)
        firmness[k] = ((const joint_state *)states.at[k])->firmness;
    /* A new weld has no stretch in which firmness would store energy. */
    for (uint32_t k = 0; run->form == JOINT_FORM(WELD) && k < LANES; k++)
        firmness[k] = firmness[k] > 0 ? firmness[k] : s->effort * s->effort;
    head->firmness =
        w_min(w_max(w_load(firmness), w_all(1)) * (1 / (s->effort * s->effort)), w_all(1));
    head->total_push = (wide3){0};
    return states;
}

/* A joint's give turns with the body that gives. Damping that turns faster than the joint's own
 * frequency drives a whirl, so a fast body hands its part to the slower. */
ALWAYS_INLINE wide give_of(const wide gives[2], const wide3 spins[2], float h) {
    wide give = gives[0] * w_inverse(gives[0] + gives[1]);
    wide second = w3_dot(spins[1], spins[1]);
    wide both = w3_dot(spins[0], spins[0]) + second;
    wide fast = w_clamp(both * (h * h / (FAST_TURN * FAST_TURN)) - 1.0F, w_all(0), w_all(1));
    return give + fast * (second * w_inverse(both) - give);
}

/* Splits the masses, and finds the anchors' velocity. Returns the spins' difference. */
ALWAYS_INLINE wide3 prepare_ends(const solver_context *s, const wide_frame frames[2],
                                 joint_head *head, joint_settling *late, wide weights[2],
                                 bool meets) {
    const split found = split_between(&frames[0], &frames[1], JOINT_FAVOUR);
    head->stiffness = stiffness_for(found.load, JOINT_SPLITTING);
    head->leak = JOINT_SOFTNESS / (1 - JOINT_SOFTNESS) / head->stiffness;
    head->lead = lead_for(head->stiffness);
    late->unsettled = w_max(frames[0].unsettled, frames[1].unsettled);
    late->gain = w_min(late->unsettled, w_all(1));
    wide3 velocities[2];
    wide3 spins[2];
    wide gives[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        const wide3 *root = frames[side].root;
        wide_motion motion = gather_motion(s, side ? head->ends.b : head->ends.a);
        spins[side] = wm_apply(&(wide_matrix){root[0], root[1], root[2]}, motion.angular);
        velocities[side] = w3_add(motion.linear, w3_cross(spins[side], head->old_arms[side]));
        weights[side] = found.weights[side];
        wide turning = w_all(0);
        UNROLL for (uint32_t i = 0; i < 3; i++) {
            wide3 lever = w3_cross(root[i], head->arms[side]);
            turning += 0.5F * w3_dot(lever, lever);
        }
        gives[side] = weights[side] * (frames[side].inverse_mass + turning);
        head->turns[side] = turning * w_inverse(frames[side].inverse_mass + turning);
        late->shares[side] = found.shares[side] * late->gain;
        late->per_load[side] = w_inverse(frames[side].load);
    }
    wide3 gap = w3_sub(w3_add(head->offset, head->arms[1]), head->arms[0]);
    wide give = give_of(gives, spins, s->h);
    wide arm = give * w3_dot(head->arms[0], head->arms[0]) +
               (1.0F - give) * w3_dot(head->arms[1], head->arms[1]);
    wide widest = w_max(arm * (WIDE_ARMS * WIDE_ARMS), w_all(WIDE_GAP * WIDE_GAP));
    wide narrow = w_clamp(2.0F - w3_dot(gap, gap) / widest, w_all(0), w_all(1));
    head->reaches[0] = give * narrow;
    head->reaches[1] = (give - 1.0F) * narrow;
    head->velocity = w3_sub(velocities[1], velocities[0]);
    if (meets)
        meet_in_gap(head, gap, head->old_arms);
    return w3_sub(spins[1], spins[0]);
}

static void prepare_isotropic(const batches *run, const lane *lanes, isotropic_rows *r,
                              delta_pair *deltas) {
    const solver_context *s = run->context;
    prepare_head(run, lanes, &r->head);
    const wide_frame frames[] = {gather_frames(s, r->head.ends.a),
                                 gather_frames(s, r->head.ends.b)};
    wide weights[2];
    prepare_ends(s, frames, &r->head, &r->late, weights, true);
    wide linear = w_all(0);
    wide turning = w_all(0);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        r->spin_gains[side] = frames[side].root[0].x;
        wide3 lever = w3_scale(r->head.arms[side], r->spin_gains[side]);
        linear += weights[side] * frames[side].inverse_mass;
        turning += weights[side] * w3_dot(lever, lever);
    }
    linear += LEAST_PIVOT * turning;
    r->coupling = linear + turning;
    r->mass = w_inverse(r->coupling);
    r->linear = linear * r->mass;
    UNROLL for (uint32_t side = 0; side < 2; side++) r->leverage[side] =
        r->spin_gains[side] * w_sqrt(weights[side] * r->mass);
    emit_isotropic(r, false, deltas);
}

static void set_up_axial(const joint_links *set, uint32_t item, const solver_context *s,
                         axial_setup *out) {
    const joint *j = &set->joints[item];
    const joint_spec *spec = &j->record->spec;
    joint_tuning tuning = spec->tuning;
    double origin = whole_turns(j->state.angle);
    float next = (float)(j->state.angle - origin);
    if (spec->type == ZOE_JOINT_DISTANCE && j->record->bare)
        tuning.low = tuning.high = tuning.spring.rest;
    /* A twist is taken the way round that is nearer to its limits. */
    if (spec->type == ZOE_JOINT_BALL)
        next = 0.5F * (max_f(tuning.low, -PI_F) + min_f(tuning.high, PI_F));
    for (uint32_t side = 0; side < 2; side++)
        out->frames[side] = quat_mul(set->links[item].ends[side]->rotation, spec->frames[side]);
    const zoe_joint_axis axis = {tuning.low, tuning.high, tuning.motor, tuning.spring};
    set_up_axis(s, &axis, origin, tuning.swing_limit, next, out);
}

/* Impulses are stored for a base substep, of which a substep is `part`. */
static void prepare_axial(const records *setups, const records *states, joint_form form, float part,
                          axial_rows *r) {
    load_axial(setups, r);
    r->limit = w_gather(states->at, offsetof(joint_state, linear_impulse)).w * part;
    r->motor = w_gather(states->at, offsetof(joint_state, angular_impulse)).w * part;
    r->spring = w_gather(states->at, offsetof(joint_state, force)).w * part;
    r->swing = w_gather(states->at, offsetof(joint_state, torque)).w * swing_scale(form, part);
    r->powered = w_bits((r->strongest > 0.0F) | (r->stiffness > 0.0F) | (r->damping > 0.0F) |
                        (r->motor != 0.0F) | (r->spring != 0.0F)) != 0;
}

/* For the forms whose friction acts on their one position. A rod has no travel to resist. */
static void prepare_friction(const batches *run, const lane *lanes, axial_rows *r) {
    const joint_links *set = run->source;
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
        const joint_record *record = set->joints[lanes[k].item].record;
        if (record->spec.type != ZOE_JOINT_DISTANCE || !record->bare)
            r->friction[k] = friction_of(run->context, record);
    }
    r->rubs = w_bits(r->friction > 0.0F) != 0;
    r->powered |= r->rubs;
}

/* A joint counts on its bodies moving along their locked axes too, and on some turning about them.
 * Its rows then stay springs of a finite stiffness where a lock fights them. Returns the sum of the
 * inverse masses. */
static wide prepare_inertia(const solver_context *s, wide_mask locked, anchor_rows *r, bool meets) {
    const wide_frame frames[] = {gather_frames(s, r->head.ends.a),
                                 gather_frames(s, r->head.ends.b)};
    wide weights[2];
    r->spin = prepare_ends(s, frames, &r->head, &r->late, weights, meets);
    r->gain = frames[0].inverse_mass * weights[0] + frames[1].inverse_mass * weights[1];
    wide ease = w_all(0);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        const wide3 *root = frames[side].root;
        r->roots[side] = (wide_matrix){root[0], root[1], root[2]};
        r->weights[side] = w_sqrt(weights[side]);
        UNROLL for (uint32_t i = 0; i < 3; i++) ease += weights[side] * w3_dot(root[i], root[i]);
    }
    r->least_twist = IMMOVABLE * ease;
    r->slack = w_where(locked, LEAST_MOBILITY * ease);
    /* The partner is a where b owns the joint. */
    wide sign = w_select(r->head.swapped, w_all(-1), w_all(1));
    wide3 arm = w3_select(r->head.swapped, r->head.old_arms[0], r->head.old_arms[1]);
    r->head.velocity = w3_step(r->head.velocity,
                               w3_add(r->partner_velocity, w3_cross(r->partner_spin, arm)), sign);
    r->spin = w3_step(r->spin, r->partner_spin, sign);
    return frames[0].inverse_mass + frames[1].inverse_mass;
}

static bool is_spin_locked(const step_laws *laws, const body *b) {
    return b->traits->props.motion != ZOE_MOTION_DYNAMIC || locks_of(laws, b) & SPIN_LOCKS;
}

static void prepare_batch(const batches *run, const lane *lanes, joint_form form, anchor_rows *r,
                          delta_pair *deltas) {
    const solver_context *s = run->context;
    const joint_links *set = run->source;
    const records states = prepare_head(run, lanes, &r->head);
    axial_setup setups[LANES] = {0};
    int32_t locked[LANES] = {0};
    records at;
    bool extended = false;
    r->partner_moves = false;
    for (uint32_t k = 0; k < LANES; k++) {
        at.at[k] = &setups[k];
        if (lanes[k].item == NO_INDEX)
            continue;
        const joint_link *link = &set->links[lanes[k].item];
        if (form != FORM_ANCHOR) {
            set_up_axial(set, lanes[k].item, s, &setups[k]);
            extended |= set->joints[lanes[k].item].record->extended;
        }
        locked[k] =
            -(is_spin_locked(s->laws, link->ends[0]) && is_spin_locked(s->laws, link->ends[1]));
        if (link->partner_moves) {
            setups[k].velocity = starting_velocity(s->laws, link->ends[!link->swapped]);
            setups[k].spin = starting_spin(s->laws, link->ends[!link->swapped]);
            r->partner_moves = true;
        }
    }
    r->partner_velocity = w_gather(at.at, offsetof(axial_setup, velocity)).xyz;
    r->partner_spin = w_gather(at.at, offsetof(axial_setup, spin)).xyz;
    r->twist = r->total_twist = (wide3){0};
    if (form != FORM_ANCHOR) {
        joint_rows *all = (joint_rows *)r;
        r->twist = w3_scale(w_gather(states.at, offsetof(joint_state, angular_impulse)).xyz,
                            w_all(1 / s->effort));
        UNROLL for (uint32_t side = 0; side < 2; side++) all->frames[side] =
            w_gather(at.at, offsetof(axial_setup, frames) + side * sizeof(quat));
        prepare_axial(&at, &states, form, 1 / s->effort, &all->axial);
        if (extended && form <= JOINT_FORM(DISTANCE))
            prepare_friction(run, lanes, &all->axial);
    }
    if (has_rail(form))
        r->head.old_arms[0] = w3_add(r->head.offset, r->head.arms[1]);
    wide_mask fought;
    memcpy(&fought, locked, sizeof locked);
    wide gain = prepare_inertia(s, fought, r, layout_of(form).point);
    if (form != FORM_ANCHOR)
        ((joint_rows *)r)->axial.spring_mass = gain;
    emit_anchor(r, false, deltas);
}

/* A record is found through its joint, so the joints are asked for a batch sooner. */
static void fetch_records(const batches *run, size_t batch) {
    const joint_links *set = run->source;
    const lane *lanes = run->lanes + batch * LANES;
    for (uint32_t k = 0; batch < run->count && k < LANES && lanes[k].item != NO_INDEX; k++)
        prefetch_bytes(set->joints[lanes[k].item].record, offsetof(joint_record, bare),
                       sizeof(joint_record));
}

void WIDE(zoe__prepare_joints)(const batches *run, uint32_t number) {
    (void)number;
    for (size_t batch = 0; batch < run->count; batch++) {
        void *rows = run->rows + batch * joint_bytes(run->form);
        const lane *lanes = run->lanes + batch * LANES;
        fetch_joints(run, batch + 2);
        if (run->form >= FORM_TYPED)
            fetch_records(run, batch + 1);
        if (run->form == FORM_ISOTROPIC) {
            if (run->streaming)
                prefetch_bytes(rows, sizeof(isotropic_rows), sizeof(isotropic_rows));
            prepare_isotropic(run, lanes, rows, run->deltas + batch * LANES);
        } else {
            prepare_batch(run, lanes, run->form, rows, run->deltas + batch * LANES);
        }
    }
}
