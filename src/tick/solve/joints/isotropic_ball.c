/* Bare ball joints between isotropic bodies, of which ropes and cloth are made. These are the
 * passes of collide.c and settle.c, with a coupling simple enough to invert outright. */
#include "tick/solve/joints/mending.h"

/* Solves (I - p p' - q q') x = error by Cramer's rule. */
ALWAYS_INLINE wide3 solve_ball(wide3 p, wide3 q, wide linear, wide3 error, wide kept) {
    wide3 own = w3_add(w3_mul(p, p), w3_mul(q, q));
    own = (wide3){linear + (own.y + own.z), linear + (own.z + own.x), linear + (own.x + own.y)};
    wide3 mixed = {p.y * p.z + q.y * q.z, p.z * p.x + q.z * q.x, p.x * p.y + q.x * q.y};
    wide xy = mixed.x * mixed.y + mixed.z * own.z;
    wide xz = mixed.z * mixed.x + mixed.y * own.y;
    wide yz = mixed.y * mixed.z + mixed.x * own.x;
    const wide_matrix adjugate = {{own.y * own.z - mixed.x * mixed.x, xy, xz},
                                  {xy, own.z * own.x - mixed.y * mixed.y, yz},
                                  {xz, yz, own.x * own.y - mixed.z * mixed.z}};
    wide determinant = own.x * adjugate.x.x - mixed.z * xy - mixed.y * xz;
    return w3_scale(wm_apply(&adjugate, error), kept / w_max(determinant, w_all(LEAST_PIVOT)));
}

/* A batch in one pass. */
typedef struct ball_stance {
    wide3 gap, velocity;
    wide3 levers[2];
    wide3 carried; /* The speed, times the mass, that the old impulse made along the old arms. */
    wide loads[2];
} ball_stance;

ALWAYS_INLINE ball_stance take_stance(const batches *run, size_t batch, bool settles) {
    isotropic_rows *r = (isotropic_rows *)run->rows + batch;
    joint_head *head = &r->head;
    if (run->streaming) {
        prefetch_bytes(r, 2 * sizeof *r, settles ? sizeof *r : offsetof(isotropic_rows, late));
        prefetch_bytes(run->deltas + batch * LANES, 2 * LANES * sizeof(delta_pair),
                       LANES * sizeof(delta_pair));
    }
    wide3 arms[2];
    const joint_end a = gather_end(run->context, head->ends.a);
    arms[0] = wq_rotate(a.turned, head->arms[0]);
    wide3 gap = w3_add(a.moved, arms[0]);
    const joint_end b = gather_end(run->context, head->ends.b);
    arms[1] = wq_rotate(b.turned, head->arms[1]);
    gap = w3_add(w3_sub(w3_add(b.moved, arms[1]), gap), head->offset);
    ball_stance p = {.gap = meet_in_gap(head, gap, arms), .loads = {a.load, b.load}};
    p.velocity = w3_sub(w3_add(b.velocity, w3_cross(b.spin, arms[1])),
                        w3_add(a.velocity, w3_cross(a.spin, arms[0])));
    wide3 old = settles ? r->late.push : head->push;
    p.carried = w3_scale(old, r->linear);
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        p.levers[side] = w3_scale(arms[side], r->leverage[side]);
        wide3 turn = w3_cross(w3_scale(head->old_arms[side], r->leverage[side]), old);
        p.carried = w3_add(p.carried, w3_cross(turn, p.levers[side]));
        head->old_arms[side] = arms[side];
    }
    return p;
}

void WIDE(zoe__collide_isotropic)(const batches *run, uint32_t number) {
    const mending m = mending_of(run->context);
    for (size_t batch = 0; batch < run->count; batch++) {
        isotropic_rows *r = (isotropic_rows *)run->rows + batch;
        joint_head *head = &r->head;
        const ball_stance p = take_stance(run, batch, false);
        wide3 sustaining = w3_scale(p.carried, -head->leak * r->coupling);
        wide length = w_max(w_sqrt(w3_dot(p.gap, p.gap)), w_all(1e-12F));
        wide3 direction = w3_scale(p.gap, 1.0F / length);
        wide full = full_bias(&m, length, 1);
        wide bias = full * head->firmness;
        head->strain = w3_dot(sustaining, direction);
        wide closing = bias - head->strain;
        head->springing = springing_of(&m, full, closing);
        const pace slowed = pace_of(head, closing, -w3_dot(p.velocity, direction));
        grow_firmer(&m, slowed.part, closing * closing, full * full, head);
        wide3 error = w3_step(follow_speed(&head->velocity, p.velocity, head->lead, number == 0),
                              direction, bias * slowed.part);
        head->push = solve_ball(p.levers[0], p.levers[1], r->linear,
                                w3_step(p.carried, error, -slowed.gain * r->mass), slowed.kept);
        head->total_push = w3_add(head->total_push, head->push);
        emit_isotropic(r, false, run->deltas + batch * LANES);
    }
}

void WIDE(zoe__settle_isotropic)(const batches *run, uint32_t number) {
    for (size_t batch = 0; batch < run->count; batch++) {
        isotropic_rows *r = (isotropic_rows *)run->rows + batch;
        joint_settling *late = &r->late;
        if (number == 0)
            late->push = late->solved_push = (wide3){0};
        const ball_stance p = take_stance(run, batch, true);
        if (number == 1)
            late->gain *= settling_gain(p.loads, late->per_load);
        wide3 solved = solve_ball(p.levers[0], p.levers[1], r->linear,
                                  w3_step(p.carried, p.velocity, -late->gain * r->mass), w_all(1));
        late->push =
            run_ahead3(&late->solved_push, solved,
                       settling_momentum(late->unsettled, number, run->context->settle_passes));
        emit_isotropic(r, true, run->deltas + batch * LANES);
    }
}
