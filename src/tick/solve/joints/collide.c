/* One substep of every joint that has a block of rows. */
#include "tick/solve/joints/free_rows.h"
#include "tick/solve/joints/stance.h"

ALWAYS_INLINE float arm_of(layout l, uint32_t row) {
    return pushes(l, row) ? 1 : ANGLE_ARM;
}

/* How far a row is from where it may be. */
ALWAYS_INLINE wide error_of(const joint_rows *r, const stance *p, layout l, uint32_t row) {
    wide position = l.point && row < 3 ? w3_at(p->gap, row) : p->positions[row];
    if (row < l.locked)
        return position;
    return row == l.locked ? position - w_clamp(position, r->axial.low, r->axial.high)
                           : w_max(position - r->axial.swing_limit, w_all(0));
}

/* What the joint's rows come to together, m/s. */
typedef struct tally {
    wide strain, closing, springing; /* The greatest of each. */
    wide closed, excess, full;       /* Sums of products. */
} tally;

/* Sets the locked rows' biases, and what follows for the joint. The block has just been filled. */
ALWAYS_INLINE pace find_biases(joint_rows *r, const stance *p, const block *b, layout l,
                               const mending *m, wide biases[BLOCK_ROWS]) {
    joint_head *head = &r->anchor.head;
    tally sum = {0};
    EACH_ROW(i, 0, l.count) {
        float arm = arm_of(l, i);
        wide error = error_of(r, p, l, i);
        wide full = full_bias(m, error, arm);
        biases[i] = i < l.locked ? full * head->firmness : w_all(0);
        full *= arm;
        wide sustaining = b->errors[i] * (head->leak * arm);
        if (i == l.locked) /* A motor that holds a position bears a load too. */
            sum.strain = w_max(sum.strain, w_where(r->axial.kept < 1.0F, w_abs(sustaining)));
        if (l.locked == 0) /* A spring or a motor needs no bias. */
            sustaining += b->couplings[0][0] * (r->axial.motor + r->axial.spring) * head->leak;
        if (i >= l.locked)
            sustaining = w_where(error != 0.0F, sustaining);
        wide excess = full * head->firmness - sustaining;
        wide closing = w_select(full < 0.0F, -excess, excess);
        sum.strain = w_max(sum.strain, w_abs(sustaining));
        sum.closing = w_max(sum.closing, closing);
        sum.springing = w_max(sum.springing, i < l.locked ? springing_of(m, full, closing)
                                                          : w_abs(excess) * (1 / SPRINGING_LIMIT));
        sum.closed -= full * (along(p, l, i, pushes(l, i) ? p->velocity : p->spin) * arm);
        sum.excess += excess * excess;
        sum.full += full * full;
    }
    head->strain = sum.strain;
    head->springing = sum.springing;
    const pace slowed = pace_of(head, sum.closing, sum.closed * w_inverse(w_sqrt(sum.full)));
    grow_firmer(m, slowed.part, sum.excess, sum.full, head);
    return slowed;
}

/* The mass that a spring moves, were the two bodies alone. It starts as their inverse masses. */
ALWAYS_INLINE void weigh_spring(const solver_context *s, joint_rows *r, uint32_t form) {
    const layout l = layout_of(form);
    wide gain = r->axial.spring_mass;
    /* A distance spring must not stiffen as the bodies turn, or it would make energy. */
    if (form == JOINT_FORM(DISTANCE)) {
        r->axial.spring_mass = w_inverse(gain);
        return;
    }
    stance p = {0};
    block b;
    find_stance(s, &r->anchor, form, 0, (wide[]){w_all(1), w_all(1)}, &p);
    fill_block(&r->anchor, &p, l, gain, w_all(0), (wide3){0}, (wide3){0}, &b);
    factor_block(&b, l.locked, l.count);
    r->axial.spring_mass = b.inverses[l.locked];
}

ALWAYS_INLINE wide axial_impulse(const axial_rows *r) {
    return r->limit + r->motor + r->spring;
}

/* See ROD_FORGETTING. */
ALWAYS_INLINE void hold_coupling(axial_rows *r, float h, block *b) {
    wide now = b->couplings[0][0];
    wide held = w_max(
        w_select(now < ROD_BAND * r->swing, r->swing * (1 - ROD_FORGETTING * h), r->swing), now);
    b->errors[0] -= (held - b->couplings[0][0]) * axial_impulse(r);
    r->swing = b->couplings[0][0] = held;
}

/* A free row whose error is as if it gave `own`. */
ALWAYS_INLINE free_row free_row_of(const stance *p, const block *b, layout l, uint32_t i, wide own,
                                   const wide *biases, wide firmness, pace slowed,
                                   const mending *m) {
    wide error = b->errors[i] + b->couplings[i][i] * own - slowed.gain * slowed.part * biases[i];
    return (free_row){p->positions[i], error,     b->couplings[i][i],
                      b->inverses[i],  biases[i], firmness,
                      slowed,          m,         arm_of(l, i)};
}

ALWAYS_INLINE void solve_free(axial_rows *axial, const stance *p, uint32_t form, wide firmness,
                              pace slowed, const mending *m, wide *biases, block *b) {
    const layout l = layout_of(form);
    const uint32_t i = l.locked;
    const bool swings = l.count > i + 1;
    EACH_ROW(locked, 0, l.locked) {
        EACH_ROW(j, locked + 1, l.count)
            biases[j] -= b->lower[j][locked] * biases[locked];
    }
    free_row row = free_row_of(p, b, l, i, axial_impulse(axial), biases, firmness, slowed, m);
    if (swings)
        row.error += b->couplings[i + 1][i] * axial->swing;
    if (axial->powered) {
        solve_spring(&row, axial);
        solve_motor(&row, axial);
    }
    solve_limits(&row, axial);
    b->impulses[i] = axial_impulse(axial);
    axial->totals[0] += axial->limit;
    if (form == JOINT_FORM(HINGE))
        axial->next = row.position + along(p, l, i, p->spin) / m->per_substep;
    axial->position = row.position;
    if (!swings)
        return;
    b->errors[i + 1] += b->couplings[i + 1][i] * b->impulses[i];
    row = free_row_of(p, b, l, i + 1, axial->swing, biases, firmness, slowed, m);
    solve_swing(&row, axial);
    axial->totals[1] += b->impulses[i + 1] = axial->swing;
}

ALWAYS_INLINE void collide_batch(const solver_context *s, const mending *m, anchor_rows *r,
                                 uint32_t form, uint32_t number) {
    const layout l = layout_of(form);
    const bool has_free = l.locked < l.count;
    joint_head *head = &r->head;
    joint_rows *all = (joint_rows *)r;
    if (has_free && number == 0 && all->axial.powered)
        weigh_spring(s, all, form);
    stance p = {0};
    block b;
    wide biases[BLOCK_ROWS];
    find_stance(s, r, form, (float)number * s->h, r->weights, &p);
    fill_block(r, &p, l, r->gain, r->slack, head->push, r->twist, &b);
    if (form == JOINT_FORM(DISTANCE))
        hold_coupling(&all->axial, s->h, &b);
    const pace slowed = find_biases(all, &p, &b, l, m, biases);
    wide3 velocity = follow_speed(&head->velocity, p.velocity, head->lead, number == 0);
    wide3 spin =
        l.pushes < l.count ? follow_speed(&r->spin, p.spin, head->lead, number == 0) : p.spin;
    EACH_ROW(i, 0, l.count)
        b.errors[i] += slowed.gain *
                       (along(&p, l, i, pushes(l, i) ? velocity : spin) + slowed.part * biases[i]);
    factor_block(&b, l.locked, l.count);
    solve_locked(&b, l.locked, l.count, slowed.kept);
    if (has_free)
        solve_free(&all->axial, &p, form, head->firmness, slowed, m, biases, &b);
    if (has_free && number == 0)
        all->axial.first = all->axial.position;
    substitute_back(&b, l.locked, l.count);
    gather_impulses(&p, &b, l, &head->push, &r->twist);
    head->total_push = w3_add(head->total_push, head->push);
    r->total_twist = w3_add(r->total_twist, r->twist);
    UNROLL for (uint32_t side = 0; side < 2; side++) head->old_arms[side] = p.arms[side];
}

ALWAYS_INLINE void collide_form(const batches *run, uint32_t form, uint32_t number) {
    const mending m = mending_of(run->context);
    for (size_t batch = 0; batch < run->count; batch++) {
        anchor_rows *r = (anchor_rows *)(run->rows + batch * joint_bytes(form));
        collide_batch(run->context, &m, r, form, number);
        emit_anchor(r, false, run->deltas + batch * LANES);
    }
}

void WIDE(zoe__collide_joints)(const batches *run, uint32_t number) {
    if (run->form == FORM_ISOTROPIC)
        WIDE(zoe__collide_isotropic)(run, number);
    else
        FOR_BLOCK_FORM(collide_form, run, number);
}
