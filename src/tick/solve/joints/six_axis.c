/* Six-axis joints: three rows that push along a's frame, and the three turns of a gimbal.
 *
 * A joint's state has room for its whole impulse, but not for the parts that each axis's limits,
 * motor, spring and friction give. So all four are solved at once and exactly, which needs no guess
 * at any of them. */
#include "world/six_axis.h"
#include "tick/solve/joints/masked_block.h"
#include "tick/solve/joints/substep.h"

static const layout SIX_ROWS = {ZOE_AXIS_COUNT, 0, 0, 3, false};

/* ---- The rows */

ALWAYS_INLINE wide angle_near(wide sine, wide cosine, wide near) {
    const wide angle = w_angle(sine, w_abs(cosine));
    return w_nearest_turn(w_select(cosine < 0.0F, PI_F - angle, angle), near);
}

ALWAYS_INLINE wide_matrix turned_frame(wide4 turned, const wide_matrix *frame) {
    const wide_matrix turn = wq_matrix(turned);
    return (wide_matrix){wm_apply(&turn, frame->x), wm_apply(&turn, frame->y),
                         wm_apply(&turn, frame->z)};
}

/* As zoe__measure_axes. A loose gimbal may be in any pose, so its rows, on which only friction can
 * act, lie along a's frame. */
static void find_axes(const batches *run, const six_axis_rows *r, float elapsed, stance *p,
                      wide3 lines[BLOCK_ROWS]) {
    const anchor_rows *anchor = &r->joint.anchor;
    find_stance(run->context, anchor,
                run->form == FORM_PINNED_AXES ? FORM_PINNED_AXES : JOINT_FORM(SIX_AXIS), elapsed,
                anchor->weights, p);
    const wide_matrix a = turned_frame(p->turned[0], &r->frames[0]);
    const wide_matrix b = turned_frame(p->turned[1], &r->frames[1]);
    const wide sign = r->handedness;
    const wide3 across = w3_scale(w3_cross(b.z, a.x), sign);
    const wide sine = w3_dot(a.x, b.z);
    const wide cosine = w_sqrt(w3_dot(across, across));
    const wide wider = 1.0F / w_max(cosine * cosine, w_all(LEAST_GIMBAL_SQUARE));
    const wide3 along_a[] = {a.x, a.y, a.z};
    const wide3 turns[] = {a.x, w3_select(cosine > 1e-6F, w3_scale(across, w_inverse(cosine)), a.y),
                           b.z};
    const wide angles[] = {
        angle_near(-sign * w3_dot(b.z, a.y), w3_dot(b.z, a.z), r->first_near),
        w_angle(sign * sine, cosine),
        angle_near(-sign * w3_dot(a.x, b.y), w3_dot(a.x, b.x), r->joint.axial.next)};
    UNROLL for (uint32_t i = 0; i < 3; i++) {
        const wide3 gradient =
            i == MIDDLE_TURN ? turns[i] : w3_scale(w3_step(turns[i], turns[2 - i], -sine), wider);
        set_row(p, i, along_a[i], w3_dot(along_a[i], p->gap));
        set_row(p, 3 + i, w3_select(r->loose, along_a[i], gradient), angles[i]);
        lines[i] = along_a[i];
        lines[3 + i] = w3_select(r->loose, along_a[i], turns[i]);
    }
}

static void fill_rows(const six_axis_rows *r, const stance *p, wide gain, wide3 push, wide3 twist,
                      block *b, open_rows *open) {
    const anchor_rows *anchor = &r->joint.anchor;
    fill_block(anchor, p, SIX_ROWS, gain, w_all(0), push, twist, b);
    EACH_ROW(i, 3, BLOCK_ROWS) {
        const wide slack = w_where(r->locked[i], anchor->slack);
        b->couplings[i][i] += slack;
        b->errors[i] -= slack * w3_dot(p->directions[i], twist);
    }
    factor_masked(b, r->locked, r->acting, open);
}

/* The mass that each spring moves, were the two bodies alone and their frames one. */
static void weigh_springs(const solver_context *s, six_axis_rows *r) {
    const wide_matrix *a = &r->frames[0];
    const wide_matrix *b = &r->frames[1];
    const wide_matrix turn = {wm_apply(a, (wide3){b->x.x, b->y.x, b->z.x}),
                              wm_apply(a, (wide3){b->x.y, b->y.y, b->z.y}),
                              wm_apply(a, (wide3){b->x.z, b->y.z, b->z.z})};
    stance p = {.directions = {a->x, a->y, a->z, a->x, a->y, a->z}};
    block rows;
    open_rows open;
    imagine_stance(s, &r->joint.anchor, &turn, &p);
    fill_rows(r, &p, r->joint.axial.spring_mass, (wide3){0}, (wide3){0}, &rows, &open);
    EACH_ROW(i, 0, BLOCK_ROWS)
        r->axes[i].spring_mass = open.masses[i];
}

/* ---- One axis */

/* An impulse of `pull`, less `damping` times the row's error. */
typedef struct linear_law {
    wide pull, damping;
} linear_law;

/* The whole impulse of that law, the motor and friction. The row's error is as if it gave none. */
ALWAYS_INLINE wide respond(const free_row *row, axial_rows *axis, linear_law law, wide wanted) {
    const wide soft = 1.0F / (1.0F + law.damping * row->coupling);
    const wide kept = axis->kept * soft;
    axis->motor =
        against_friction(axis, -(row->error * row->mass + law.pull),
                         wanted * (row->mass + law.damping), kept / (kept + (1.0F - axis->kept)));
    return (law.pull - law.damping * row->error + axis->motor) * soft;
}

/* A stop that the rest would pass is one more linear law. */
static wide solve_axis(const free_row *row, axial_rows *axis) {
    const wide gain = row->pace.gain;
    const wide stiffness = w_min(axis->stiffness * axis->spring_mass,
                                 STIFFEST_SPRING * gain * row->firmness * row->mass);
    const wide_mask sprung = (axis->stiffness > 0.0F) | (axis->damping > 0.0F);
    const linear_law spring = {
        w_where(sprung, stiffness * (axis->rest - row->position) * row->mending->per_substep),
        w_where(sprung, axis->damping * axis->spring_mass / gain)};
    const wide wanted = gain * motor_speed(row, axis);
    const wide unstopped = row->error + row->coupling * respond(row, axis, spring, wanted);

    const wide least = -gain * allowed_speed(row, 1, row->position - axis->low, ~(wide_mask){0});
    const wide most = gain * allowed_speed(row, -1, axis->high - row->position, ~(wide_mask){0});
    const wide_mask low = unstopped < least;
    const wide_mask stopped = low | (unstopped > most);
    const wide firm = row->mass * row->pace.kept / (JOINT_SOFTNESS * row->pace.part);
    const linear_law both = {spring.pull + w_where(stopped, firm * w_select(low, least, most)),
                             spring.damping + w_where(stopped, firm)};
    const wide_mask moves = row->mass > 0.0F;
    const wide impulse = w_where(moves, respond(row, axis, both, wanted));
    const wide error = row->error + row->coupling * impulse;
    axis->limit =
        w_where(stopped & moves, impulse - axis->motor - (spring.pull - spring.damping * error));
    axis->totals[0] += axis->limit;
    axis->position = row->position;
    return impulse;
}

/* ---- A substep */

/* As find_biases. */
static pace find_axis_biases(six_axis_rows *r, const stance *p, const block *b,
                             const open_rows *open, const mending *m, wide biases[BLOCK_ROWS]) {
    joint_head *head = &r->joint.anchor.head;
    tally sum = {0};
    for (uint32_t i = 0; i < BLOCK_ROWS; i++) {
        const axial_rows *axis = &r->axes[i];
        const float arm = arm_of(SIX_ROWS, i);
        const wide error = p->positions[i] - w_clamp(p->positions[i], axis->low, axis->high);
        const wide full = full_bias(m, error, arm);
        biases[i] = w_where(r->locked[i], full * head->firmness);
        const wide stopping =
            b->errors[i] + effect_on(b, i, r->impulses) - open->spreads[i] * axis->limit;
        const wide sustaining =
            w_select(r->locked[i], b->errors[i], w_where(error != 0.0F, stopping));
        const wide holding = w_where(axis->kept < 1.0F, open->spreads[i] * w_abs(axis->driven));
        sum.strain = w_max(sum.strain, holding * (head->leak * arm));
        tally_row(m, head->firmness, r->locked[i], full * arm, sustaining * (head->leak * arm),
                  along(p, SIX_ROWS, i, i < 3 ? p->velocity : p->spin) * arm, &sum);
    }
    return close_tally(m, &sum, head);
}

static void collide_batch(const batches *run, const mending *m, six_axis_rows *r, uint32_t number) {
    anchor_rows *anchor = &r->joint.anchor;
    joint_head *head = &anchor->head;
    if (number == 0 && r->sprung)
        weigh_springs(run->context, r);
    stance p = {0};
    wide3 lines[BLOCK_ROWS];
    block b;
    open_rows open;
    wide biases[BLOCK_ROWS];
    find_axes(run, r, (float)number * run->context->h, &p, lines);
    fill_rows(r, &p, anchor->gain, head->push, anchor->twist, &b, &open);
    for (uint32_t i = 0; number == 0 && i < BLOCK_ROWS; i++) {
        r->impulses[i] = r->axes[i].limit =
            w_where(open.masses[i] > 0.0F, w3_dot(lines[i], i < 3 ? head->push : anchor->twist));
        r->axes[i].first = p.positions[i];
    }
    const pace slowed = find_axis_biases(r, &p, &b, &open, m, biases);
    add_speeds(anchor, &p, SIX_ROWS, slowed, biases, number, &b);
    pass_on(&b, b.errors);
    pass_on(&b, biases);
    wide solved[BLOCK_ROWS] = {0};
    for (uint32_t i = 0; i < BLOCK_ROWS; i++) {
        if (!w_bits(r->acting[i]))
            continue;
        const wide error = b.errors[i] - slowed.gain * slowed.part * biases[i] +
                           (effect_on(&b, i, r->impulses) - open.spreads[i] * r->impulses[i]);
        const free_row row = {
            p.positions[i],     error,          open.spreads[i], w_inverse(open.spreads[i]),
            biases[i],          head->firmness, slowed,          m,
            arm_of(SIX_ROWS, i)};
        solved[i] = solve_axis(&row, &r->axes[i]);
        r->axes[i].driven = w_where(r->acting[i], r->axes[i].driven);
    }
    memcpy(r->impulses, solved, sizeof solved);
    finish_masked(&b, solved, slowed.kept);
    const uint32_t last = 3 + LAST_TURN;
    r->joint.axial.next =
        p.positions[last] + w_where(~r->loose, along(&p, SIX_ROWS, last, p.spin) / m->per_substep);
    end_substep(anchor, &p, &b, SIX_ROWS);
}

void WIDE(zoe__collide_six_axes)(const batches *run, uint32_t number) {
    const mending m = mending_of(run->context);
    for (size_t batch = 0; batch < run->count; batch++) {
        six_axis_rows *r = (six_axis_rows *)run->rows + batch;
        collide_batch(run, &m, r, number);
        emit_anchor(&r->joint.anchor, false, run->deltas + batch * LANES);
    }
}

/* ---- Settling, as in settle.c */

static void settle_batch(const batches *run, six_axis_rows *r, uint32_t number) {
    const solver_context *s = run->context;
    anchor_rows *anchor = &r->joint.anchor;
    const joint_settling *late = &anchor->late;
    stance p = {0};
    wide3 lines[BLOCK_ROWS];
    block b;
    open_rows open;
    wide extras[BLOCK_ROWS];
    wide solved[BLOCK_ROWS];
    find_axes(run, r, s->laws->dt - 0.5F * s->h, &p, lines);
    begin_settling(anchor, &p, number);
    fill_rows(r, &p, anchor->gain, late->push, anchor->extra_twist, &b, &open);
    EACH_ROW(i, 0, BLOCK_ROWS) {
        b.errors[i] += late->gain * along(&p, SIX_ROWS, i, i < 3 ? p.velocity : p.spin);
        extras[i] = r->axes[i].extras[0].extra;
    }
    pass_on(&b, b.errors);
    const wide momentum = settling_momentum(late->unsettled, number, s->settle_passes);
    for (uint32_t i = 0; i < BLOCK_ROWS; i++) {
        const wide wanted =
            extras[i] - (b.errors[i] + effect_on(&b, i, extras)) * w_inverse(open.spreads[i]);
        solved[i] = w_where(late->gain > 0.0F, within_total(wanted, r->axes[i].totals[0]));
        run_ahead(&r->axes[i].extras[0], solved[i], momentum);
    }
    finish_masked(&b, solved, w_all(1));
    end_settling(anchor, &p, &b, SIX_ROWS, false, momentum);
}

void WIDE(zoe__settle_six_axes)(const batches *run, uint32_t number) {
    for (size_t batch = 0; batch < run->count; batch++) {
        six_axis_rows *r = (six_axis_rows *)run->rows + batch;
        settle_batch(run, r, number);
        emit_anchor(&r->joint.anchor, true, run->deltas + batch * LANES);
    }
}
