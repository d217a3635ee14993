/* One substep of every joint. A type of joint is only a choice of rows, each of which pushes along
 * a direction or twists about one; block.h solves them. */
#include "tick/solve/joints/block.h"

/* Known when a kernel is compiled. The rows that push are together, and the others twist. */
typedef struct layout {
    uint32_t count, locked;
    uint32_t first_push, pushes;
    bool point; /* The first three rows push along the world's axes. */
} layout;

ALWAYS_INLINE layout layout_of(uint32_t form) {
    switch (form) {
    case JOINT_FORM(BALL): /* The twist, and then the swing. */
        return (layout){5, 3, 0, 3, true};
    case JOINT_FORM(HINGE):
        return (layout){6, 5, 0, 3, true};
    case JOINT_FORM(SLIDER):
        return (layout){6, 5, 3, 3, false};
    case JOINT_FORM(WELD):
        return (layout){6, 6, 0, 3, true};
    case JOINT_FORM(DISTANCE):
        return (layout){1, 0, 0, 1, false};
    default:
        return (layout){3, 3, 0, 3, true};
    }
}

ALWAYS_INLINE bool pushes(layout l, uint32_t row) {
    return row - l.first_push < l.pushes;
}

ALWAYS_INLINE wide component(wide3 v, uint32_t axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* A joint as it is in this substep. Differences are b's less a's. */
typedef struct stance {
    wide3 arms[2];
    wide_matrix roots[2];
    wide4 turned[2];
    wide3 gap, velocity, spin;
    wide3 directions[BLOCK_ROWS];
    wide positions[BLOCK_ROWS];
} stance;

/* A kinematic partner has no place in the context, so its motion is in the rows. */
ALWAYS_INLINE void add_partner_motion(const anchor_rows *r, wide_mask here, float elapsed,
                                      joint_end *end) {
    wide3 velocity = w3_select(here, r->velocity, (wide3){0});
    wide3 spin = w3_select(here, r->spin, (wide3){0});
    end->velocity = w3_add(end->velocity, velocity);
    end->spin = w3_add(end->spin, spin);
    end->moved = w3_step(end->moved, velocity, w_all(elapsed));
    end->turned = wq_mul(wq_from_half_turn(w3_scale(spin, w_all(0.5F * elapsed))), end->turned);
}

ALWAYS_INLINE void find_stance(const solver_context *s, const anchor_rows *r, joint_form form,
                               float elapsed, stance *out) {
    const joint_head *head = &r->head;
    joint_end ends[2];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        joint_end *end = &ends[side];
        *end = gather_end(s, side ? head->ends.b : head->ends.a);
        if (r->partner_moves)
            add_partner_motion(r, side ? ~head->swapped : head->swapped, elapsed, end);
        const wide_matrix turned = wq_matrix(end->turned);
        const wide_matrix *root = &r->roots[side];
        out->turned[side] = end->turned;
        out->arms[side] = wm_apply(&turned, head->arms[side]);
        wide3 rows[] = {root->x, root->y, root->z};
        UNROLL for (uint32_t i = 0; i < 3; i++) rows[i] = w3_scale(
            w3_select(end->tumbles, wm_apply(&turned, rows[i]), rows[i]), r->weights[side]);
        out->roots[side] = (wide_matrix){rows[0], rows[1], rows[2]};
    }
    wide3 reach_b =
        w3_add(w3_add(head->offset, w3_sub(ends[1].moved, ends[0].moved)), out->arms[1]);
    out->gap = w3_sub(reach_b, out->arms[0]);
    if (form == JOINT_FORM(SLIDER)) /* The rail is pushed where the carriage is. */
        out->arms[0] = reach_b;
    out->velocity = w3_sub(w3_add(ends[1].velocity, w3_cross(ends[1].spin, out->arms[1])),
                           w3_add(ends[0].velocity, w3_cross(ends[0].spin, out->arms[0])));
    out->spin = w3_sub(ends[1].spin, ends[0].spin);
}

/* The part of a vector along a row. */
ALWAYS_INLINE wide along(const stance *p, layout l, uint32_t row, wide3 v) {
    return l.point && row < 3 ? component(v, row) : w3_dot(p->directions[row], v);
}

ALWAYS_INLINE void set_row(stance *p, uint32_t row, wide3 direction, wide position) {
    p->directions[row] = direction;
    p->positions[row] = position;
}

/* The turn of `q` about x, taken in the whole turn that brings it nearest to `near`. */
ALWAYS_INLINE wide twist_of(wide4 q, wide near) {
    wide angle = 2.0F * w_angle(q.xyz.x, q.w);
    return angle + (2 * PI_F) * w_round((near - angle) * (0.5F / PI_F));
}

ALWAYS_INLINE void choose_rows(const joint_rows *r, joint_form form, stance *p) {
    if (form == JOINT_FORM(DISTANCE)) {
        wide length = w_sqrt(w3_dot(p->gap, p->gap));
        set_row(p, 0, w3_scale(p->gap, w_inverse(length)), length);
        return;
    }
    wide4 frame = wq_mul(p->turned[0], r->frames[0]);
    const wide_matrix axes = wq_matrix(frame);
    wide4 q = wq_mul(wq_inverse(frame), wq_mul(p->turned[1], r->frames[1]));
    q = wq_select(q.w < 0.0F, (wide4){w3_neg(q.xyz), -q.w}, q);
    wide3 bent = wq_matrix(q).x; /* b's axis in a's frame. */
    if (form == JOINT_FORM(BALL)) {
        wide sine = w_sqrt(bent.y * bent.y + bent.z * bent.z);
        wide3 lean = w3_step(w3_scale(axes.y, bent.y), axes.z, bent.z);
        wide3 across = w3_step(w3_scale(axes.z, bent.y), axes.y, -bent.z);
        wide3 middle = w3_step(axes.x, lean, w_inverse(1.0F + bent.x));
        set_row(p, 3, w3_select(bent.x > FOLDED, middle, (wide3){0}), twist_of(q, r->axial.next));
        set_row(p, 4, w3_scale(across, 1.0F / w_max(sine, w_all(1e-9F))),
                PI_F / 2 - w_angle(bent.x, sine));
    } else if (form == JOINT_FORM(HINGE)) {
        set_row(p, 3, axes.y, -bent.z);
        set_row(p, 4, axes.z, bent.y);
        set_row(p, 5, axes.x, twist_of(q, r->axial.next));
    } else {
        uint32_t first = form == JOINT_FORM(WELD) ? 3 : 0;
        set_row(p, first, axes.x, 2.0F * q.xyz.x);
        set_row(p, first + 1, axes.y, 2.0F * q.xyz.y);
        set_row(p, first + 2, axes.z, 2.0F * q.xyz.z);
    }
    if (form == JOINT_FORM(SLIDER)) {
        set_row(p, 3, axes.y, w3_dot(axes.y, p->gap));
        set_row(p, 4, axes.z, w3_dot(axes.z, p->gap));
        set_row(p, 5, axes.x, w3_dot(axes.x, p->gap));
    }
}

/* What a unit impulse of a row does to one body's scaled spin, but for a's sign. */
ALWAYS_INLINE wide3 lever_of(const stance *p, layout l, uint32_t row, uint32_t side) {
    const wide_matrix *root = &p->roots[side];
    wide3 arm = p->arms[side];
    if (l.point && row < 3)
        return (wide3){component(w3_cross(root->x, arm), row),
                       component(w3_cross(root->y, arm), row),
                       component(w3_cross(root->z, arm), row)};
    return wm_unapply(root,
                      pushes(l, row) ? w3_cross(arm, p->directions[row]) : p->directions[row]);
}

ALWAYS_INLINE void fill_block(const anchor_rows *r, const stance *p, layout l, float per_substep,
                              block *b) {
    wide3 levers[BLOCK_ROWS][2];
    EACH_ROW(i, 0, l.count) {
        levers[i][0] = lever_of(p, l, i, 0);
        levers[i][1] = lever_of(p, l, i, 1);
        EACH_ROW(j, 0, i + 1) {
            b->couplings[i][j] =
                w3_dot(levers[i][0], levers[j][0]) + w3_dot(levers[i][1], levers[j][1]);
            if (l.point && i < 3 && i == j)
                b->couplings[i][j] += component(r->gain, i);
            else if (!l.point && pushes(l, i) && pushes(l, j))
                b->couplings[i][j] += w3_dot(w3_mul(r->gain, p->directions[i]), p->directions[j]);
        }
        b->least[i] = pushes(l, i) ? r->least_push : r->least_twist;
        wide speed = along(p, l, i, pushes(l, i) ? p->velocity : p->spin);
        if (i < l.locked)
            speed += bias_speed(l.point && i < 3 ? component(p->gap, i) : p->positions[i],
                                (pushes(l, i) ? JOINT_RATE : ANGLE_RATE) * per_substep);
        b->impulses[i] = along(p, l, i, pushes(l, i) ? r->head.push : r->twist);
        b->errors[i] = r->head.share * speed;
    }
}

/* The prediction holds last substep's impulse along last substep's directions, of which the block
 * has the part along this row. The error is made what it would be with `own` there instead. */
ALWAYS_INLINE free_row free_row_of(const joint_rows *r, const stance *p, const block *b, layout l,
                                   uint32_t i, wide own, float per_substep) {
    return (free_row){p->positions[i],
                      b->errors[i] + b->couplings[i][i] * (own - b->impulses[i]),
                      b->couplings[i][i],
                      b->inverses[i],
                      r->anchor.head.share,
                      per_substep,
                      pushes(l, i) ? JOINT_RATE : ANGLE_RATE,
                      pushes(l, i) ? LIMIT_SPEED : LIMIT_SPIN};
}

ALWAYS_INLINE void solve_free(joint_rows *r, const stance *p, joint_form form, float per_substep,
                              block *b) {
    const layout l = layout_of(form);
    axial_rows *axial = &r->axial;
    uint32_t i = l.locked;
    free_row row =
        free_row_of(r, p, b, l, i, axial->limit + axial->motor + axial->spring, per_substep);
    if (axial->powered) {
        /* A distance spring must not stiffen as the bodies turn, or it would make energy. */
        solve_spring(&row,
                     form == JOINT_FORM(DISTANCE) ? w_inverse(r->anchor.inverse_mass) : row.mass,
                     axial);
        solve_motor(&row, axial);
    }
    solve_limits(&row, axial->low, axial->high, &axial->limit);
    wide old = b->impulses[i];
    b->impulses[i] = axial->limit + axial->motor + axial->spring;
    if (form == JOINT_FORM(HINGE))
        axial->next = row.position + along(p, l, i, p->spin) / per_substep;
    axial->position = row.position;
    if (form != JOINT_FORM(BALL))
        return;
    b->errors[i + 1] += b->couplings[i + 1][i] * (b->impulses[i] - old);
    row = free_row_of(r, p, b, l, i + 1, axial->swing, per_substep);
    change_impulse(&row, &axial->swing,
                   -stop_at(&row, axial->swing_limit - row.position, -row.error, -axial->swing,
                            ~(wide_mask){0}));
    b->impulses[i + 1] = axial->swing;
}

ALWAYS_INLINE void gather_impulses(const stance *p, const block *b, layout l, anchor_rows *r) {
    wide3 push = l.point ? (wide3){b->impulses[0], b->impulses[1], b->impulses[2]} : (wide3){0};
    wide3 twist = {0};
    EACH_ROW(i, l.point ? 3U : 0U, l.count) {
        if (pushes(l, i))
            push = w3_step(push, p->directions[i], b->impulses[i]);
        else
            twist = w3_step(twist, p->directions[i], b->impulses[i]);
    }
    r->head.push = push;
    r->twist = twist;
    r->head.total_push = w3_add(r->head.total_push, push);
    r->total_twist = w3_add(r->total_twist, twist);
}

ALWAYS_INLINE void collide_form(const batches *run, joint_form form, uint32_t number) {
    const layout l = layout_of(form);
    float h = run->context->h;
    for (size_t batch = 0; batch < run->count; batch++) {
        anchor_rows *r = (anchor_rows *)(run->rows + batch * joint_bytes(form));
        joint_rows *all = (joint_rows *)r;
        stance p = {0};
        block b;
        find_stance(run->context, r, form, (float)number * h, &p);
        if (form != FORM_ANCHOR)
            choose_rows(all, form, &p);
        fill_block(r, &p, l, 1 / h, &b);
        if (form == JOINT_FORM(BALL)) /* Only the twist's direction is not of unit length. */
            b.impulses[3] *= w_inverse(w3_dot(p.directions[3], p.directions[3]));
        factor_block(&b, l.locked, l.count);
        solve_locked(&b, l.locked, l.count);
        if (l.locked < l.count)
            solve_free(all, &p, form, 1 / h, &b);
        if (l.locked < l.count && number == 0)
            all->axial.first = all->axial.position;
        substitute_back(&b, l.locked, l.count);
        gather_impulses(&p, &b, l, r);
        emit_anchor(r, p.arms[0], p.arms[1], run->deltas + batch * LANES);
    }
}

void WIDE(zoe__collide_joints)(const batches *run, uint32_t number) {
    switch (run->form) {
    case FORM_ISOTROPIC:
        WIDE(zoe__collide_isotropic)(run);
        break;
    case FORM_ANCHOR:
        collide_form(run, FORM_ANCHOR, number);
        break;
    case JOINT_FORM(BALL):
        collide_form(run, JOINT_FORM(BALL), number);
        break;
    case JOINT_FORM(HINGE):
        collide_form(run, JOINT_FORM(HINGE), number);
        break;
    case JOINT_FORM(SLIDER):
        collide_form(run, JOINT_FORM(SLIDER), number);
        break;
    case JOINT_FORM(WELD):
        collide_form(run, JOINT_FORM(WELD), number);
        break;
    default:
        collide_form(run, JOINT_FORM(DISTANCE), number);
    }
}
