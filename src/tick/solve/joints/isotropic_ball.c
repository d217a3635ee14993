/* One substep of bare ball joints between isotropic bodies, of which ropes and cloth are made. It
 * is the solve of collide.c, with a coupling simple enough to invert outright. */
#include "tick/solve/joints/rows.h"

/* Solves (I - p p' - q q') x = error by Cramer's rule. */
ALWAYS_INLINE wide3 solve_isotropic(wide3 p, wide3 q, wide3 error, wide step) {
    wide3 own = w3_add(w3_mul(p, p), w3_mul(q, q));
    own = (wide3){1.0F - own.x, 1.0F - own.y, 1.0F - own.z};
    wide3 mixed = {p.y * p.z + q.y * q.z, p.z * p.x + q.z * q.x, p.x * p.y + q.x * q.y};
    wide xy = mixed.x * mixed.y + mixed.z * own.z;
    wide xz = mixed.z * mixed.x + mixed.y * own.y;
    wide yz = mixed.y * mixed.z + mixed.x * own.x;
    const wide_matrix adjugate = {{own.y * own.z - mixed.x * mixed.x, xy, xz},
                                  {xy, own.z * own.x - mixed.y * mixed.y, yz},
                                  {xz, yz, own.x * own.y - mixed.z * mixed.z}};
    wide determinant = own.x * adjugate.x.x - mixed.z * xy - mixed.y * xz;
    return w3_scale(wm_apply(&adjugate, error), step / w_max(determinant, w_all(LEAST_PIVOT)));
}

void WIDE(zoe__collide_isotropic)(const batches *run) {
    float rate = JOINT_RATE / run->context->h;
    for (size_t batch = 0; batch < run->count; batch++) {
        isotropic_rows *r = (isotropic_rows *)run->rows + batch;
        joint_head *head = &r->head;
        if (run->streaming) {
            prefetch_bytes(r, 2 * sizeof *r, sizeof *r);
            prefetch_bytes(run->deltas + batch * LANES, 2 * LANES * sizeof(delta_pair),
                           LANES * sizeof(delta_pair));
        }
        const joint_end a = gather_end(run->context, head->ends.a);
        wide3 arm_a = wq_rotate(a.turned, head->arms[0]);
        wide3 speed = w3_add(a.velocity, w3_cross(a.spin, arm_a));
        wide3 gap = w3_add(a.moved, arm_a);
        const joint_end b = gather_end(run->context, head->ends.b);
        wide3 arm_b = wq_rotate(b.turned, head->arms[1]);
        speed = w3_sub(w3_add(b.velocity, w3_cross(b.spin, arm_b)), speed);
        gap = w3_add(w3_sub(w3_add(b.moved, arm_b), gap), head->offset);

        wide3 error = {speed.x + bias_speed(gap.x, rate), speed.y + bias_speed(gap.y, rate),
                       speed.z + bias_speed(gap.z, rate)};
        wide3 change = solve_isotropic(w3_scale(arm_a, r->leverage[0]),
                                       w3_scale(arm_b, r->leverage[1]), error, head->share);
        head->push = w3_scale(w3_sub(head->push, change), w_all(1 - JOINT_SOFTNESS));
        head->total_push = w3_add(head->total_push, head->push);
        emit_isotropic(r, arm_a, arm_b, run->deltas + batch * LANES);
    }
}
