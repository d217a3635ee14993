/* One substep of the joints whose rows are a fixed block. */
#include "tick/solve/joints/substep.h"

/* See ROD_FORGETTING. */
ALWAYS_INLINE void hold_coupling(axial_rows *r, float h, block *b) {
    wide now = b->couplings[0][0];
    wide held = w_max(
        w_select(now < ROD_BAND * r->swing, r->swing * (1 - ROD_FORGETTING * h), r->swing), now);
    b->errors[0] -= (held - b->couplings[0][0]) * axial_impulse(r);
    r->swing = b->couplings[0][0] = held;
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
    add_speeds(r, &p, l, slowed, biases, number, &b);
    factor_block(&b, l.locked, l.count);
    solve_locked(&b, l.locked, l.count, slowed.kept);
    if (has_free)
        solve_free(&all->axial, &p, form, head->firmness, slowed, m, biases, &b);
    if (has_free && number == 0)
        all->axial.first = all->axial.position;
    substitute_back(&b, l.locked, l.count);
    end_substep(r, &p, &b, l);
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
