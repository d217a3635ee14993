/* Joints while impacts settle: an extra impulse stops what motion is left along the locked rows,
 * and into a limit that has pushed. So jointed bodies take a blow as one.
 *
 * Time is frozen, so the block is factored once, and each pass solves for a change of impulse. */
#include "tick/solve/joints/free_rows.h"
#include "tick/solve/joints/stance.h"

ALWAYS_INLINE void exchange(bool keep, wide *value, wide **kept) {
    if (keep)
        **kept = *value;
    else
        *value = **kept;
    ++*kept;
}

/* Keeps what later passes need of a factored block, or fetches it. */
ALWAYS_INLINE void exchange_block(bool keep, anchor_rows *r, uint32_t form, stance *p, block *b) {
    const layout l = layout_of(form);
    wide *kept = form == FORM_ANCHOR ? ((bare_rows *)r)->frozen : ((joint_rows *)r)->frozen;
    EACH_ROW(i, 0, l.count) {
        exchange(keep, &b->inverses[i], &kept);
        EACH_ROW(j, 0, i)
            exchange(keep, j < l.locked ? &b->lower[i][j] : &b->couplings[i][j], &kept);
    }
    EACH_ROW(i, l.point ? 3U : 0U, l.count) {
        exchange(keep, &p->directions[i].x, &kept);
        exchange(keep, &p->directions[i].y, &kept);
        exchange(keep, &p->directions[i].z, &kept);
    }
}

ALWAYS_INLINE void freeze_block(const solver_context *s, anchor_rows *r, uint32_t form) {
    const layout l = layout_of(form);
    stance p = {0};
    block b;
    find_stance(s, r, form, s->laws->dt - 0.5F * s->h, r->weights, &p);
    keep_arms(r, &p);
    if (l.locked < l.count)
        ((joint_rows *)r)->axial.extras[0] = ((joint_rows *)r)->axial.extras[1] = (settling){0};
    fill_block(r, &p, l, r->gain, r->slack, (wide3){0}, (wide3){0}, &b);
    factor_block(&b, l.locked, l.count);
    exchange_block(true, r, form, &p, &b);
}

ALWAYS_INLINE void settle_free(axial_rows *r, layout l, wide gain, wide momentum, block *b) {
    EACH_ROW(i, l.locked, l.count) {
        uint32_t k = i - l.locked;
        wide error = b->errors[i];
        if (k > 0)
            error += b->couplings[i][l.locked] * b->impulses[l.locked];
        wide wanted = r->extras[k].extra - error * b->inverses[i];
        wide_mask locked = k == 0 ? r->low == r->high : (wide_mask){0};
        wide solved =
            w_where(gain > 0.0F, w_select(locked, wanted, within_total(wanted, r->totals[k])));
        b->impulses[i] = solved - r->extras[k].extra;
        run_ahead(&r->extras[k], solved, momentum);
    }
}

ALWAYS_INLINE void settle_batch(const solver_context *s, anchor_rows *r, uint32_t form,
                                uint32_t number) {
    const layout l = layout_of(form);
    joint_settling *late = &r->late;
    stance p = {.arms = {r->head.old_arms[0], r->head.old_arms[1]}};
    block b;
    joint_end ends[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) ends[side] = find_end(s, r, side, 0);
    find_motion(ends, &p);
    weigh_settling(r, &p, number);
    exchange_block(false, r, form, &p, &b);
    EACH_ROW(i, 0, l.count)
        b.errors[i] = late->gain * along(&p, l, i, pushes(l, i) ? p.velocity : p.spin);
    wide momentum = settling_momentum(late->unsettled, number, s->settle_passes);
    solve_locked(&b, l.locked, l.count, w_all(1));
    if (l.locked < l.count)
        settle_free(&((joint_rows *)r)->axial, l, late->gain, momentum, &b);
    substitute_back(&b, l.locked, l.count);
    end_settling(r, &p, &b, l, true, momentum);
}

ALWAYS_INLINE void settle_form(const batches *run, uint32_t form, uint32_t number) {
    for (size_t batch = 0; batch < run->count; batch++) {
        anchor_rows *r = (anchor_rows *)(run->rows + batch * joint_bytes(run->form));
        if (number == 0)
            freeze_block(run->context, r, form);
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
