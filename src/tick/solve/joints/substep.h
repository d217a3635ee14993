/* The parts of one substep of a block of rows. */
#ifndef ZOE_TICK_SOLVE_JOINTS_SUBSTEP_H
#define ZOE_TICK_SOLVE_JOINTS_SUBSTEP_H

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
        tally_row(m, head->firmness, i < l.locked ? ~(wide_mask){0} : (wide_mask){0}, full,
                  sustaining, along(p, l, i, pushes(l, i) ? p->velocity : p->spin) * arm, &sum);
    }
    return close_tally(m, &sum, head);
}

/* A joint that turns about x, as it would stand where its spring rests. */
ALWAYS_INLINE void imagine_rest(const solver_context *s, const joint_rows *r, uint32_t form,
                                stance *p) {
    const wide4 twist = wq_from_half_turn((wide3){.x = 0.5F * r->axial.rest});
    p->turned[0] = (wide4){.w = w_all(1)};
    p->turned[1] = wq_mul(wq_mul(r->frames[0], twist), wq_inverse(r->frames[1]));
    const wide_matrix turn = wq_matrix(p->turned[1]);
    imagine_stance(s, &r->anchor, &turn, p);
    choose_rows(r, form, p);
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
    if (l.point)
        imagine_rest(s, r, form, &p);
    else
        find_stance(s, &r->anchor, form, 0, (wide[]){w_all(1), w_all(1)}, &p);
    fill_block(&r->anchor, &p, l, gain, w_all(0), (wide3){0}, (wide3){0}, &b);
    factor_block(&b, l.locked, l.count);
    r->axial.spring_mass = b.inverses[l.locked];
}

ALWAYS_INLINE wide axial_impulse(const axial_rows *r) {
    return r->limit + r->motor + r->spring;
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

/* Adds to each row's error the speed that it must answer, and its bias. */
ALWAYS_INLINE void add_speeds(anchor_rows *r, const stance *p, layout l, pace slowed,
                              const wide *biases, uint32_t number, block *b) {
    joint_head *head = &r->head;
    wide3 velocity = follow_speed(&head->velocity, p->velocity, head->lead, number == 0);
    wide3 spin =
        l.pushes < l.count ? follow_speed(&r->spin, p->spin, head->lead, number == 0) : p->spin;
    EACH_ROW(i, 0, l.count)
        b->errors[i] += slowed.gain *
                        (along(p, l, i, pushes(l, i) ? velocity : spin) + slowed.part * biases[i]);
}

ALWAYS_INLINE void end_substep(anchor_rows *r, const stance *p, const block *b, layout l) {
    joint_head *head = &r->head;
    gather_impulses(p, b, l, &head->push, &r->twist);
    head->total_push = w3_add(head->total_push, head->push);
    r->total_twist = w3_add(r->total_twist, r->twist);
    UNROLL for (uint32_t side = 0; side < 2; side++) head->old_arms[side] = p->arms[side];
}

#endif
