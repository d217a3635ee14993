/* Joints while impacts settle: an extra impulse stops what motion is left along the locked rows,
 * and into a limit that has pushed. So jointed bodies take a blow as one. */
#include "tick/solve/joints/free_rows.h"
#include "tick/solve/joints/stance.h"

ALWAYS_INLINE void settle_free(axial_rows *r, layout l, wide gain, wide momentum, block *b) {
    EACH_ROW(i, l.locked, l.count) {
        uint32_t k = i - l.locked;
        wide error = b->errors[i];
        if (l.count > l.locked + 1)
            error += b->couplings[l.locked + 1][l.locked] *
                     (k ? b->impulses[l.locked] : r->extras[1].extra);
        wide wanted = -error * b->inverses[i];
        wide_mask locked = k == 0 ? r->low == r->high : (wide_mask){0};
        b->impulses[i] =
            w_where(gain > 0.0F, w_select(locked, wanted, within_total(wanted, r->totals[k])));
        run_ahead(&r->extras[k], b->impulses[i], momentum);
    }
}

ALWAYS_INLINE void settle_batch(const solver_context *s, anchor_rows *r, uint32_t form,
                                uint32_t number) {
    const layout l = layout_of(form);
    joint_settling *late = &r->late;
    axial_rows *axial = &((joint_rows *)r)->axial;
    stance p = {0};
    block b;
    find_stance(s, r, form, s->laws->dt - 0.5F * s->h, r->weights, &p);
    begin_settling(r, &p, number);
    if (number == 0 && l.locked < l.count)
        axial->extras[0] = axial->extras[1] = (settling){0};
    fill_block(r, &p, l, r->gain, r->slack, late->push, r->extra_twist, &b);
    EACH_ROW(i, 0, l.count)
        b.errors[i] += late->gain * along(&p, l, i, pushes(l, i) ? p.velocity : p.spin);
    wide momentum = settling_momentum(late->unsettled, number, s->settle_passes);
    factor_block(&b, l.locked, l.count);
    solve_locked(&b, l.locked, l.count, w_all(1));
    if (l.locked < l.count)
        settle_free(axial, l, late->gain, momentum, &b);
    substitute_back(&b, l.locked, l.count);
    end_settling(r, &p, &b, l, momentum);
}

ALWAYS_INLINE void settle_form(const batches *run, uint32_t form, uint32_t number) {
    for (size_t batch = 0; batch < run->count; batch++) {
        anchor_rows *r = (anchor_rows *)(run->rows + batch * joint_bytes(run->form));
        settle_batch(run->context, r, form, number);
        emit_anchor(r, true, run->deltas + batch * LANES);
    }
}

void WIDE(zoe__settle_joints)(const batches *run, uint32_t number) {
    if (run->form == FORM_ISOTROPIC)
        WIDE(zoe__settle_isotropic)(run, number);
    else
        FOR_BLOCK_FORM(settle_form, run, number);
}
