/* Setting up joint rows from the world's records. */
#include "tick/solve/joints/rows.h"

/* It stands for no bound: far off, and yet its products are finite. */
#define FAR_OFF 1e12F

/* One joint, four floats at a time. */
typedef struct axial_setup {
    quad velocity, spin;
    quat frames[2];
    quad limits; /* low, high, swing_limit, next */
    quad motor;  /* target, slowest, fastest, strongest */
    quad spring; /* rest, stiffness, damping, and the motor's `kept` */
} axial_setup;

/* Sets all but `share`, and returns the joints' states. */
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
        /* Neighbouring lanes mostly hold neighbouring joints. */
        prefetch_bytes(link, 2 * LANES * sizeof *link, 1);
        prefetch_bytes(states.at[k], 2 * LANES * sizeof(joint), 1);
    }
    memcpy(&head->swapped, swapped, sizeof swapped);
    head->offset = w_gather(links.at, offsetof(joint_link, offset)).xyz;
    head->arms[0] = w_gather(links.at, offsetof(joint_link, arms[0])).xyz;
    head->arms[1] = w_gather(links.at, offsetof(joint_link, arms[1])).xyz;
    head->push = w_gather(states.at, offsetof(joint_state, linear_impulse)).xyz;
    head->total_push = (wide3){0};
    return states;
}

/* A contact divides both masses by the larger degree. A joint divides each by its own, which keeps
 * a light limb stiff against a trunk that has many constraints: `weights` take back the difference.
 * Where `even` is set they do not, since a spring must know the true ratio of the masses. */
ALWAYS_INLINE wide split_masses(const solver_context *s, const batch_ends *ends, wide_mask even,
                                wide weights[2]) {
    float by_lane[2][LANES];
    for (uint32_t k = 0; k < LANES; k++) {
        by_lane[0][k] = s->turning_degrees[ends->a[k] / sizeof(octet)];
        by_lane[1][k] = s->turning_degrees[ends->b[k] / sizeof(octet)];
    }
    const wide degrees[] = {w_load(by_lane[0]), w_load(by_lane[1])};
    wide share = share_of(degrees[0], degrees[1]);
    UNROLL for (uint32_t side = 0; side < 2; side++) weights[side] =
        w_select(even, w_all(1), share / share_of(degrees[side], w_all(1)));
    return share;
}

static void prepare_isotropic(const batches *run, const lane *lanes, isotropic_rows *r,
                              delta_pair *deltas) {
    const solver_context *s = run->context;
    prepare_head(run, lanes, &r->head);
    const wide_frame frames[] = {gather_frames(s, r->head.ends.a),
                                 gather_frames(s, r->head.ends.b)};
    wide weights[2];
    wide share = split_masses(s, &r->head.ends, (wide_mask){0}, weights);
    wide coupling = w_all(0);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        r->spin_gains[side] = frames[side].root[0].x;
        wide3 lever = w3_scale(r->head.arms[side], r->spin_gains[side]);
        coupling +=
            weights[side] * (frames[side].inverse_mass + (1 + LEAST_PIVOT) * w3_dot(lever, lever));
    }
    wide mass = w_inverse(coupling);
    r->head.share = share * mass;
    UNROLL for (uint32_t side = 0; side < 2; side++) r->leverage[side] =
        r->spin_gains[side] * w_sqrt(weights[side] * mass);
    emit_isotropic(r, r->head.arms[0], r->head.arms[1], deltas);
}

static float near_enough(double value, double origin) {
    double from_origin = value - origin;
    return (float)(from_origin > FAR_OFF    ? FAR_OFF
                   : from_origin < -FAR_OFF ? -FAR_OFF
                                            : from_origin);
}

static void set_up_axial(const joint_links *set, uint32_t item, float h, axial_setup *out) {
    const joint *j = &set->joints[item];
    const joint_spec *spec = &j->record->spec;
    joint_tuning tuning = spec->tuning;
    const zoe_motor *motor = &tuning.motor;
    double origin = whole_turns(j->state.angle);
    float next = (float)(j->state.angle - origin);
    if (spec->type == ZOE_JOINT_DISTANCE && j->record->bare)
        tuning.low = tuning.high = tuning.spring.rest;
    /* A twist is taken the way round that is nearer to its limits. */
    if (spec->type == ZOE_JOINT_BALL)
        next = 0.5F * (max_f(tuning.low, -PI_F) + min_f(tuning.high, PI_F));
    for (uint32_t side = 0; side < 2; side++)
        out->frames[side] = quat_mul(set->links[item].ends[side]->rotation, spec->frames[side]);
    out->limits = (quad){near_enough(tuning.low, origin), near_enough(tuning.high, origin),
                         min_f(tuning.swing_limit, FAR_OFF), next};

    bool aims = motor->mode == ZOE_MOTOR_POSITION;
    float fastest = aims && motor->speed == 0 ? ZOE_MAX_SPEED : motor->speed;
    out->motor = (quad){near_enough(motor->position, origin), aims ? -fastest : fastest, fastest,
                        motor->mode == ZOE_MOTOR_OFF ? 0 : min_f(motor->max_force, MAX_FORCE) * h};
    float rate = 2 * PI_F * tuning.spring.hertz * h;
    out->spring = (quad){near_enough(tuning.spring.rest, origin), rate * rate,
                         2 * tuning.spring.damping_ratio * rate, aims ? 1 - JOINT_SOFTNESS : 1};
}

static void prepare_axial(const records *setups, const records *states, axial_rows *r) {
    wide4 limits = w_gather(setups->at, offsetof(axial_setup, limits));
    wide4 motor = w_gather(setups->at, offsetof(axial_setup, motor));
    wide4 spring = w_gather(setups->at, offsetof(axial_setup, spring));
    *r = (axial_rows){.low = limits.xyz.x,
                      .high = limits.xyz.y,
                      .swing_limit = limits.xyz.z,
                      .next = limits.w,
                      .target = motor.xyz.x,
                      .slowest = motor.xyz.y,
                      .fastest = motor.xyz.z,
                      .strongest = motor.w,
                      .rest = spring.xyz.x,
                      .stiffness = spring.xyz.y,
                      .damping = spring.xyz.z,
                      .kept = spring.w,
                      .limit = w_gather(states->at, offsetof(joint_state, linear_impulse)).w,
                      .motor = w_gather(states->at, offsetof(joint_state, angular_impulse)).w,
                      .spring = w_gather(states->at, offsetof(joint_state, force)).w,
                      .swing = w_gather(states->at, offsetof(joint_state, torque)).w};
    r->powered = w_bits((r->strongest > 0.0F) | (r->stiffness > 0.0F) | (r->damping > 0.0F) |
                        (r->motor != 0.0F) | (r->spring != 0.0F)) != 0;
}

static void prepare_inertia(const solver_context *s, wide_mask sprung, anchor_rows *r) {
    const wide_frame frames[] = {gather_frames(s, r->head.ends.a),
                                 gather_frames(s, r->head.ends.b)};
    wide weights[2];
    r->head.share = split_masses(s, &r->head.ends, sprung, weights);
    r->gain = w3_step(w3_scale(frames[0].gain, weights[0]), frames[1].gain, weights[1]);
    r->inverse_mass = frames[0].inverse_mass + frames[1].inverse_mass;
    r->least_push = r->least_twist = w_all(0);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        const wide3 *root = frames[side].root;
        wide least = IMMOVABLE * weights[side];
        r->roots[side] = (wide_matrix){root[0], root[1], root[2]};
        r->weights[side] = w_sqrt(weights[side]);
        r->least_push += least * frames[side].inverse_mass;
        UNROLL for (uint32_t i = 0; i < 3; i++) r->least_twist += least * w3_dot(root[i], root[i]);
    }
}

static void prepare_batch(const batches *run, const lane *lanes, joint_form form, anchor_rows *r,
                          delta_pair *deltas) {
    const solver_context *s = run->context;
    const joint_links *set = run->source;
    const records states = prepare_head(run, lanes, &r->head);
    axial_setup setups[LANES] = {0};
    records at;
    r->partner_moves = false;
    for (uint32_t k = 0; k < LANES; k++) {
        at.at[k] = &setups[k];
        if (lanes[k].item == NO_INDEX)
            continue;
        const joint_link *link = &set->links[lanes[k].item];
        if (form != FORM_ANCHOR)
            set_up_axial(set, lanes[k].item, s->h, &setups[k]);
        if (link->partner_moves) {
            setups[k].velocity = starting_velocity(s->laws, link->ends[!link->swapped]);
            setups[k].spin = starting_spin(s->laws, link->ends[!link->swapped]);
            r->partner_moves = true;
        }
    }
    r->velocity = w_gather(at.at, offsetof(axial_setup, velocity)).xyz;
    r->spin = w_gather(at.at, offsetof(axial_setup, spin)).xyz;
    r->twist = r->total_twist = (wide3){0};
    if (form != FORM_ANCHOR) {
        joint_rows *all = (joint_rows *)r;
        r->twist = w_gather(states.at, offsetof(joint_state, angular_impulse)).xyz;
        UNROLL for (uint32_t side = 0; side < 2; side++) all->frames[side] =
            w_gather(at.at, offsetof(axial_setup, frames) + side * sizeof(quat));
        prepare_axial(&at, &states, &all->axial);
    }
    prepare_inertia(s, w_gather(at.at, offsetof(axial_setup, spring)).xyz.y > 0.0F, r);
    const wide3 *arms = r->head.arms;
    emit_anchor(r, form == JOINT_FORM(SLIDER) ? w3_add(r->head.offset, arms[1]) : arms[0], arms[1],
                deltas);
}

void WIDE(zoe__prepare_joints)(const batches *run, uint32_t number) {
    (void)number;
    for (size_t batch = 0; batch < run->count; batch++) {
        void *rows = run->rows + batch * joint_bytes(run->form);
        const lane *lanes = run->lanes + batch * LANES;
        if (run->form == FORM_ISOTROPIC)
            prepare_isotropic(run, lanes, rows, run->deltas + batch * LANES);
        else
            prepare_batch(run, lanes, run->form, rows, run->deltas + batch * LANES);
    }
}
