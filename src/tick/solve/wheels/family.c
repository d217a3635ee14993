/* The family of wheels: setting up their rows, and storing what they come to. Its source is a
 * wheel_links. Wheels take no part in settling, since they hang on springs. */
#include "tick/solve/wheels/rows.h"

static bool list_wheels(const step_laws *laws, const void *source, constraint_list *list) {
    (void)laws;
    const wheel_links *set = source;
    if (set->owned_count == 0)
        return false;
    *list = (constraint_list){.owned = {(const char *)set->owned.start, sizeof(uint32_t)},
                              .order = set->owned.order,
                              .partners = COLUMN(set->links, partner),
                              .partner_count = 1,
                              .form_count = 1,
                              .batch_bytes = {sizeof(wheel_rows)},
                              .favour = 1,
                              .weight = RIGID_WEIGHT,
                              .slots = SLOT_FULL};
    return true;
}

static const wheel_link *link_in(const batches *run, uint32_t batch, uint32_t k) {
    static const wheel_link none = {.slant = 1};
    uint32_t item = run->lanes[(size_t)batch * LANES + k].item;
    return item == NO_INDEX ? &none : &((const wheel_links *)run->source)->links[item];
}

#define GATHER(links, member) w_gather((links).at, offsetof(wheel_link, member))

static records find_ends(const batches *run, uint32_t batch, wheel_rows *r) {
    records links;
    int32_t swapped[LANES];
    r->on_pushed = false;
    for (uint32_t k = 0; k < LANES; k++) {
        const lane *of = &run->lanes[(size_t)batch * LANES + k];
        const wheel_link *link = link_in(run, batch, k);
        links.at[k] = link;
        swapped[k] = -(int32_t)link->swapped;
        r->ends.a[k] = end_of(run->context, link->swapped ? of->b : of->a);
        r->ends.b[k] = end_of(run->context, link->swapped ? of->a : of->b);
        r->on_pushed |= of->b > 0;
    }
    memcpy(&r->swapped, swapped, sizeof swapped);
    return links;
}

ALWAYS_INLINE wide3 lever_on(const wide_frame *side, wide3 arm, wide3 direction) {
    wide3 torque = w3_cross(arm, direction);
    return (wide3){w3_dot(side->root[0], torque), w3_dot(side->root[1], torque),
                   w3_dot(side->root[2], torque)};
}

/* The two rows of a tyre share one bound on their couplings, so its force leans to neither. */
static void set_rows(const solver_context *s, const records *links, wheel_rows *r) {
    const wide_frame own = gather_frames(s, r->ends.a);
    const wide_frame ground = gather_frames(s, r->ends.b);
    const split shared = split_between(&own, &ground, 1);
    wide3 gain = w3_step(w3_scale(own.gain, shared.weights[0]), ground.gain, shared.weights[1]);
    wide3 normal = GATHER(*links, normal).xyz;
    wide3 heading = GATHER(*links, heading).xyz;
    const wide3 directions[] = {normal, heading, w3_cross(normal, heading)};
    wide couplings[WHEEL_ROWS];
    wide3 arm = GATHER(*links, arm).xyz;
    wide3 ground_arm = GATHER(*links, ground_arm).xyz;
    wide3 drift = GATHER(*links, drift).xyz;
    for (uint32_t k = 0; k < WHEEL_ROWS; k++) {
        wheel_row *row = &r->rows[k];
        row->direction = directions[k];
        row->lever = lever_on(&own, arm, directions[k]);
        row->ground_lever = lever_on(&ground, ground_arm, directions[k]);
        row->drift = w3_dot(drift, directions[k]);
        couplings[k] = w3_dot(w3_mul(gain, directions[k]), directions[k]) +
                       shared.weights[0] * w3_dot(row->lever, row->lever) +
                       shared.weights[1] * w3_dot(row->ground_lever, row->ground_lever);
    }
    wide least = LEAST_MOBILITY * own.inverse_mass * shared.weights[0];
    r->normal_coupling = w_max(couplings[NORMAL], least);
    r->tyre_coupling = w_max(couplings[FORWARD] + couplings[SIDE], least);
    wide4 mate_normal = GATHER(*links, mate_normal);
    wide4 mate_arm = GATHER(*links, mate_arm);
    r->mate_normal = mate_normal.xyz;
    r->mate_lever = lever_on(&own, mate_arm.xyz, mate_normal.xyz);
    r->mate_compression = mate_normal.w;
    r->mate_drift = mate_arm.w;
}

static void set_spring(const records *links, float h, wheel_rows *r) {
    wide4 spring = GATHER(*links, length);
    r->slant = GATHER(*links, normal).w;
    r->length = spring.xyz.x;
    r->full_length = spring.xyz.y;
    r->per_stiffness = w_inverse(spring.w);
    wide stiffness = GATHER(*links, arm).w * (r->slant * h);
    wide bar = spring.xyz.z * (r->slant * h);
    wide excess = (stiffness + 2.0F * bar) * (r->slant * h) * r->normal_coupling;
    wide kept = STIFFEST_SUSPENSION / w_max(excess, w_all(STIFFEST_SUSPENSION));
    r->stiffness = stiffness * kept;
    r->bar_stiffness = bar * kept;
    r->damping = GATHER(*links, ground_arm).w * (r->slant * r->slant * h);
    r->yield = 1.0F / (1.0F + r->damping * r->normal_coupling);
    r->stop_step = BUMP_STOP_GAIN * w_inverse(r->normal_coupling);
}

static void set_tyre(const records *links, float h, wheel_rows *r) {
    wide4 torques = GATHER(*links, torques);
    wide4 rest = GATHER(*links, inertia);
    r->radius = GATHER(*links, heading).w;
    r->friction = GATHER(*links, drift).w;
    r->side_grip = GATHER(*links, rolling_resistance).w;
    r->drive = torques.xyz.x * h;
    r->top_spin = torques.xyz.y;
    r->brake = torques.xyz.z * h;
    r->handbrake = torques.w * h;
    r->inertia = rest.xyz.x;
    r->ease = w_inverse(r->inertia);
    r->rolling = rest.xyz.y * r->radius;
    r->anti_lock = rest.xyz.z > 0.0F;
    r->traction_control = rest.w > 0.0F;
    r->turned = w_all(0);
}

/* What the spring could not have borne of the old load was the bump stop's. */
static void carry_over(const records *links, float h, wheel_rows *r) {
    wide4 old = GATHER(*links, load);
    wide load = w_max(old.xyz.x * h, w_all(0));
    r->rows[NORMAL].impulse = load;
    r->rows[FORWARD].impulse = old.xyz.y * h;
    r->rows[SIDE].impulse = old.xyz.z * h;
    r->spin = old.w;
    r->stop = w_where(r->length < 0.0F,
                      w_max(load - r->stiffness * (r->full_length - r->length), w_all(0)));
}

static void prepare_wheels(const batches *run, uint32_t number) {
    (void)number;
    const solver_context *s = run->context;
    for (uint32_t batch = 0; batch < run->count; batch++) {
        wheel_rows *r = wheel_rows_of(run, batch);
        const records links = find_ends(run, batch, r);
        set_rows(s, &links, r);
        set_spring(&links, s->h, r);
        set_tyre(&links, s->h, r);
        carry_over(&links, s->h, r);
        const wheel_speeds u = find_wheel_speeds(s, r);
        r->speed = u.rows[NORMAL];
        r->mate_speed = u.mate;
        emit_wheels(r, run->deltas + (size_t)batch * LANES);
    }
}

ALWAYS_INLINE wide sane_speed(wide speed) {
    return w_clamp(w_snap(speed), w_all(-ZOE_MAX_SPEED), w_all(ZOE_MAX_SPEED));
}

static void store_wheels(const batches *run, uint32_t number) {
    (void)number;
    const solver_context *s = run->context;
    for (uint32_t batch = 0; batch < run->count; batch++) {
        const wheel_rows *r = wheel_rows_of(run, batch);
        const wheel_speeds u = find_wheel_speeds(s, r);
        wide length = w_snap(r->length + u.rows[NORMAL] * r->slant * s->h);
        wide spin = sane_speed(r->spin);
        wide turned = sane_speed(r->turned * s->h);
        wide forward_slip = w_snap(u.rows[FORWARD] - r->radius * spin);
        wide side_slip = w_snap(u.rows[SIDE]);
        wide forces[WHEEL_ROWS];
        UNROLL for (uint32_t k = 0; k < WHEEL_ROWS; k++) forces[k] =
            w_snap(r->rows[k].impulse * (1 / s->h));
        for (uint32_t k = 0; k < LANES; k++) {
            wheel_state *state = link_in(run, batch, k)->state;
            if (!state)
                break;
            float angle = rolled_angle(state->angle, turned[k]);
            if (length[k] >= r->full_length[k] && !(forces[NORMAL][k] > 0)) {
                *state = wheel_aloft(r->full_length[k], spin[k], angle);
                continue;
            }
            if (is_closed(s))
                report_strain(s, &run->lanes[(size_t)batch * LANES + k], -length[k],
                              BUMP_STOP_SAG * r->radius[k]);
            state->length = length[k];
            state->spin = spin[k];
            state->angle = angle;
            state->load = forces[NORMAL][k];
            state->forward_force = forces[FORWARD][k];
            state->side_force = forces[SIDE][k];
            state->forward_slip = forward_slip[k];
            state->side_slip = side_slip[k];
        }
    }
}

const constraint_family WIDE(zoe__wheel_family) = {list_wheels,
                                                   {[PASS_PREPARE] = prepare_wheels,
                                                    [PASS_COLLIDE] = WIDE(zoe__collide_wheels),
                                                    [PASS_STORE] = store_wheels}};
