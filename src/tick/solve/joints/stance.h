/* From a joint's bodies, as they are in a substep, to the couplings of its rows; and from the rows'
 * impulses back. */
#ifndef ZOE_TICK_SOLVE_JOINTS_STANCE_H
#define ZOE_TICK_SOLVE_JOINTS_STANCE_H

#include "tick/solve/joints/types.h"

/* A kinematic partner has no place in the context, so its motion is in the rows. */
ALWAYS_INLINE void add_partner_motion(const anchor_rows *r, wide_mask here, float elapsed,
                                      joint_end *end) {
    wide3 velocity = w3_select(here, r->partner_velocity, (wide3){0});
    wide3 spin = w3_select(here, r->partner_spin, (wide3){0});
    end->velocity = w3_add(end->velocity, velocity);
    end->spin = w3_add(end->spin, spin);
    end->moved = w3_step(end->moved, velocity, w_all(elapsed));
    end->turned = wq_mul(wq_from_half_turn(w3_scale(spin, w_all(0.5F * elapsed))), end->turned);
}

ALWAYS_INLINE joint_end find_end(const solver_context *s, const anchor_rows *r, uint32_t side,
                                 float elapsed) {
    joint_end end = gather_end(s, side ? r->head.ends.b : r->head.ends.a);
    if (r->partner_moves)
        add_partner_motion(r, side ? ~r->head.swapped : r->head.swapped, elapsed, &end);
    return end;
}

/* For a stance whose arms are set. */
ALWAYS_INLINE void find_motion(const joint_end ends[2], stance *p) {
    p->velocity = w3_sub(w3_add(ends[1].velocity, w3_cross(ends[1].spin, p->arms[1])),
                         w3_add(ends[0].velocity, w3_cross(ends[0].spin, p->arms[0])));
    p->spin = w3_sub(ends[1].spin, ends[0].spin);
    p->loads[0] = ends[0].load;
    p->loads[1] = ends[1].load;
}

ALWAYS_INLINE void find_stance(const solver_context *s, const anchor_rows *r, uint32_t form,
                               float elapsed, const wide weights[2], stance *out) {
    const joint_head *head = &r->head;
    joint_end ends[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        joint_end *end = &ends[side];
        *end = find_end(s, r, side, elapsed);
        const wide_matrix turned = wq_matrix(end->turned);
        const wide_matrix *root = &r->roots[side];
        out->turned[side] = end->turned;
        out->arms[side] = wm_apply(&turned, head->arms[side]);
        wide3 rows[] = {root->x, root->y, root->z};
        UNROLL for (uint32_t i = 0; i < 3; i++) rows[i] =
            w3_scale(w3_select(end->tumbles, wm_apply(&turned, rows[i]), rows[i]), weights[side]);
        out->roots[side] = (wide_matrix){rows[0], rows[1], rows[2]};
    }
    wide3 reach_b =
        w3_add(w3_add(head->offset, w3_sub(ends[1].moved, ends[0].moved)), out->arms[1]);
    out->gap = w3_sub(reach_b, out->arms[0]);
    if (has_rail(form))
        out->arms[0] = reach_b;
    else if (layout_of(form).point)
        out->gap = meet_in_gap(head, out->gap, out->arms);
    find_motion(ends, out);
    if (form != FORM_ANCHOR && !has_six_axes(form))
        choose_rows((const joint_rows *)r, form, out);
}

/* The arms and the whole masses, were b turned by `turn` from where the tick found it. A spring
 * that is weighed in one such pose keeps its stiffness as the joint moves, and so can make no
 * energy. */
ALWAYS_INLINE void imagine_stance(const solver_context *s, const anchor_rows *r,
                                  const wide_matrix *turn, stance *out) {
    const wide_mask tumbles = gather_end(s, r->head.ends.b).tumbles;
    const wide_matrix *root = &r->roots[1];
    out->arms[0] = r->head.arms[0];
    out->arms[1] = wm_apply(turn, r->head.arms[1]);
    out->roots[0] = r->roots[0];
    out->roots[1] = (wide_matrix){w3_select(tumbles, wm_apply(turn, root->x), root->x),
                                  w3_select(tumbles, wm_apply(turn, root->y), root->y),
                                  w3_select(tumbles, wm_apply(turn, root->z), root->z)};
}

/* The part of a vector along a row. */
ALWAYS_INLINE wide along(const stance *p, layout l, uint32_t row, wide3 v) {
    return l.point && row < 3 ? w3_at(v, row) : w3_dot(p->directions[row], v);
}

/* What a unit impulse of a row does to one body's scaled spin, but for a's sign. */
ALWAYS_INLINE wide3 lever_of(const stance *p, layout l, uint32_t row, uint32_t side) {
    const wide_matrix *root = &p->roots[side];
    wide3 arm = p->arms[side];
    if (l.point && row < 3)
        return (wide3){w3_at(w3_cross(root->x, arm), row), w3_at(w3_cross(root->y, arm), row),
                       w3_at(w3_cross(root->z, arm), row)};
    return wm_unapply(root,
                      pushes(l, row) ? w3_cross(arm, p->directions[row]) : p->directions[row]);
}

/* Sets the couplings, and the errors that take the joint's latest impulse out of the prediction.
 * The solve then puts back as much of it as lies along the rows as they now are. That can only lose
 * energy, however the bodies have turned. */
ALWAYS_INLINE void fill_block(const anchor_rows *r, const stance *p, layout l, wide gain,
                              wide slack, wide3 push, wide3 twist, block *b) {
    wide3 levers[BLOCK_ROWS][2];
    wide3 turns[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) turns[side] =
        wm_unapply(&p->roots[side], w3_add(w3_cross(r->head.old_arms[side], push), twist));
    EACH_ROW(i, 0, l.count) {
        levers[i][0] = lever_of(p, l, i, 0);
        levers[i][1] = lever_of(p, l, i, 1);
        EACH_ROW(j, 0, i + 1)
            b->couplings[i][j] =
                w3_dot(levers[i][0], levers[j][0]) + w3_dot(levers[i][1], levers[j][1]);
        b->errors[i] = -(w3_dot(levers[i][0], turns[0]) + w3_dot(levers[i][1], turns[1]));
        if (pushes(l, i) || i < l.locked) {
            wide own = pushes(l, i) ? gain : slack;
            b->couplings[i][i] += own;
            b->errors[i] -= own * along(p, l, i, pushes(l, i) ? push : twist);
        }
        b->least[i] = pushes(l, i) ? w_all(0) : r->least_twist;
    }
}

ALWAYS_INLINE void gather_impulses(const stance *p, const block *b, layout l, wide3 *push,
                                   wide3 *twist) {
    *push = l.point ? (wide3){b->impulses[0], b->impulses[1], b->impulses[2]} : (wide3){0};
    *twist = (wide3){0};
    EACH_ROW(i, l.point ? 3U : 0U, l.count) {
        wide3 *sum = pushes(l, i) ? push : twist;
        *sum = w3_step(*sum, p->directions[i], b->impulses[i]);
    }
}

/* ---- Either end of a settling pass */

ALWAYS_INLINE void weigh_settling(anchor_rows *r, const stance *p, uint32_t number) {
    joint_settling *late = &r->late;
    if (number == 0)
        late->push = late->solved_push = r->extra_twist = r->solved_twist = (wide3){0};
    if (number == 1)
        late->gain *= settling_gain(p->loads, late->per_load);
}

ALWAYS_INLINE void keep_arms(anchor_rows *r, const stance *p) {
    UNROLL for (uint32_t side = 0; side < 2; side++) r->head.old_arms[side] = p->arms[side];
}

ALWAYS_INLINE void begin_settling(anchor_rows *r, const stance *p, uint32_t number) {
    weigh_settling(r, p, number);
    keep_arms(r, p);
}

/* The block's impulses are the whole extra ones; or, with `changes`, what to add to those. */
ALWAYS_INLINE void end_settling(anchor_rows *r, const stance *p, const block *b, layout l,
                                bool changes, wide momentum) {
    wide3 push;
    wide3 twist;
    gather_impulses(p, b, l, &push, &twist);
    if (changes) {
        push = w3_add(r->late.push, push);
        twist = w3_add(r->extra_twist, twist);
    }
    r->late.push = run_ahead3(&r->late.solved_push, push, momentum);
    r->extra_twist = run_ahead3(&r->solved_twist, twist, momentum);
}

#endif
