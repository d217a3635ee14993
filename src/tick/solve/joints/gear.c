/* Gears: one locked row, which twists each body about an axis of its own.
 *
 * No pose tells how far the teeth have given, since either wheel may have made any number of turns.
 * So that is summed from the row's speed, and kept in the joint's state. */
#include "tick/solve/joints/mending.h"
#include "tick/solve/joints/stance.h"
#include "world/joint_geometry.h"

static void emit_gear(const gear_rows *r, bool settles, delta_pair *deltas) {
    const anchor_rows *anchor = &r->joint.anchor;
    const wide impulse = settles ? r->extra.extra : r->impulse;
    emit_joint(&anchor->head, (wide3){0},
               wm_unapply(&anchor->roots[0], w3_scale(r->now[0], impulse)),
               wm_unapply(&anchor->roots[1], w3_scale(r->now[1], impulse)),
               settles ? &anchor->late : NULL, deltas);
}

/* `between` is b's spin less a's. */
ALWAYS_INLINE wide speed_of(const gear_rows *r, wide3 spin_a, wide3 between) {
    return w3_dot(r->now[0], spin_a) + w3_dot(r->now[1], w3_add(spin_a, between));
}

static void prepare_batch(const batches *run, const lane *lanes, gear_rows *r) {
    const joint_links *set = run->source;
    anchor_rows *anchor = &r->joint.anchor;
    r->axes[0] = r->axes[1] = (wide3){0};
    r->part = w_all(1);
    for (uint32_t k = 0; k < LANES && lanes[k].item != NO_INDEX; k++) {
        const joint_record *record = set->joints[lanes[k].item].record;
        const float ratio = extras_of(record)->ratio;
        const float part = r->part[k] = 1 / max_f(fabsf(ratio), 1);
        for (uint32_t side = 0; side < 2; side++) {
            const vec3 axis =
                frame_axis(&record->spec, set->links[lanes[k].item].ends[side], side, 0);
            set_lane(&r->axes[side], k, v3_scale(axis, side ? part : part * ratio));
        }
    }
    r->now[0] = r->axes[0];
    r->now[1] = r->axes[1];
    r->impulse = r->joint.axial.limit / r->part;
    anchor->head.push = (wide3){0};
    const wide3 scaled = gather_motion(run->context, anchor->head.ends.a).angular;
    const wide3 carried = w3_select(anchor->head.swapped, anchor->partner_spin, (wide3){0});
    r->speed = speed_of(r, w3_add(wm_apply(&anchor->roots[0], scaled), carried), anchor->spin);
}

void WIDE(zoe__prepare_gears)(const batches *run, uint32_t number) {
    (void)number;
    for (size_t batch = 0; batch < run->count; batch++) {
        gear_rows *r = (gear_rows *)run->rows + batch;
        prepare_batch(run, run->lanes + batch * LANES, r);
        emit_gear(r, false, run->deltas + batch * LANES);
    }
}

/* The row in one pass. */
typedef struct mesh {
    wide speed; /* As predicted. */
    wide coupling, mass;
} mesh;

static mesh find_mesh(const solver_context *s, gear_rows *r, float elapsed, stance *p) {
    const anchor_rows *anchor = &r->joint.anchor;
    find_stance(s, anchor, FORM_ANCHOR, elapsed, anchor->weights, p);
    wide coupling = w_all(0);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        r->now[side] = wq_rotate(p->turned[side], r->axes[side]);
        const wide3 lever = wm_unapply(&p->roots[side], r->now[side]);
        coupling += w3_dot(lever, lever);
    }
    const wide_mask moves = coupling > anchor->least_twist * r->part * r->part;
    coupling += anchor->slack * r->part * r->part;
    const wide3 carried = w3_select(anchor->head.swapped, anchor->partner_spin, (wide3){0});
    const wide3 spin_a = w3_add(gather_end(s, anchor->head.ends.a).spin, carried);
    return (mesh){speed_of(r, spin_a, p->spin), coupling, w_where(moves, w_inverse(coupling))};
}

static void collide_batch(const solver_context *s, const mending *m, gear_rows *r,
                          uint32_t number) {
    anchor_rows *anchor = &r->joint.anchor;
    joint_head *head = &anchor->head;
    axial_rows *axial = &r->joint.axial;
    stance p = {0};
    const mesh row = find_mesh(s, r, (float)number * s->h, &p);
    if (number > 0)
        r->speed = 0.5F * (r->speed + row.speed);
    /* Beyond the hardest that a joint pulls, the teeth slip. */
    const wide most = w_all(HARDEST_MENDING * s->effort / (ANGLE_ARM * m->rate));
    axial->next = w_snap(w_clamp(axial->next + r->speed * s->h, -most, most));
    const wide full = full_bias(m, axial->next, ANGLE_ARM);
    const wide bias = full * head->firmness;
    const wide carried = row.coupling * r->impulse;
    tally sum = {0};
    tally_row(m, head->firmness, ~(wide_mask){0}, full * ANGLE_ARM,
              -carried * (head->leak * ANGLE_ARM), row.speed * ANGLE_ARM, &sum);
    const pace slowed = close_tally(m, &sum, head);
    const wide speed = r->speed + (row.speed - r->speed) * head->lead;
    r->impulse = (carried - slowed.gain * (speed + slowed.part * bias)) * row.mass * slowed.kept;
    axial->limit = r->impulse * r->part;
    anchor->twist = w3_scale(r->now[1], r->impulse);
    anchor->total_twist = w3_add(anchor->total_twist, anchor->twist);
}

void WIDE(zoe__collide_gears)(const batches *run, uint32_t number) {
    const mending m = mending_of(run->context);
    for (size_t batch = 0; batch < run->count; batch++) {
        gear_rows *r = (gear_rows *)run->rows + batch;
        collide_batch(run->context, &m, r, number);
        emit_gear(r, false, run->deltas + batch * LANES);
    }
}

void WIDE(zoe__settle_gears)(const batches *run, uint32_t number) {
    const solver_context *s = run->context;
    for (size_t batch = 0; batch < run->count; batch++) {
        gear_rows *r = (gear_rows *)run->rows + batch;
        anchor_rows *anchor = &r->joint.anchor;
        stance p = {0};
        const mesh row = find_mesh(s, r, s->laws->dt - 0.5F * s->h, &p);
        begin_settling(anchor, &p, number);
        if (number == 0)
            r->extra = (settling){0};
        run_ahead(&r->extra, r->extra.extra - anchor->late.gain * row.speed * row.mass,
                  settling_momentum(anchor->late.unsettled, number, s->settle_passes));
        anchor->extra_twist = w3_scale(r->now[1], r->extra.extra);
        emit_gear(r, true, run->deltas + batch * LANES);
    }
}
