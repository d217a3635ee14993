/* The rows of a batch of joints.
 *
 * A joint's anchors and axes turn with its bodies, so unlike a contact's its couplings are found
 * anew in every substep, and only what they are found from is kept. Here `a` and `b` are the
 * joint's own, whichever body owns it, and vectors are as they were when the tick began. */
#ifndef ZOE_TICK_SOLVE_JOINTS_ROWS_H
#define ZOE_TICK_SOLVE_JOINTS_ROWS_H

#include "base/wide_rotation.h"
#include "tick/solve/shared/wide.h"

/* What every form has. */
typedef struct joint_head {
    batch_ends ends;
    wide_mask swapped;
    wide3 offset; /* From a's centre of mass to b's. */
    wide3 arms[2];
    wide share;
    wide3 push, total_push;
} joint_head;

/* A bare ball joint between isotropic bodies, whose inertia is one number. Its coupling is divided
 * by its largest possible eigenvalue, and so is `share`. */
typedef struct isotropic_rows {
    joint_head head;
    wide spin_gains[2], leverage[2];
} isotropic_rows;

/* A bare ball joint between any bodies; and the start of every other form. */
typedef struct anchor_rows {
    joint_head head;
    wide_matrix roots[2]; /* Transposed. */
    wide weights[2];      /* Of the roots, in the couplings; see split_masses. */
    wide inverse_mass;
    wide3 gain;                   /* Both inverse masses, by axis, weighted. */
    wide least_push, least_twist; /* A row whose coupling is less than this cannot move. */
    wide3 twist, total_twist;
    wide3 velocity, spin; /* Of a kinematic partner. */
    bool partner_moves;
} anchor_rows;

/* What acts on a joint's position. A hinge's angles count from the whole turn that it began in. */
typedef struct axial_rows {
    wide first, position, next; /* In the first substep, the latest, and as expected next. */
    wide low, high, swing_limit;
    wide target, slowest, fastest, strongest, kept;
    wide rest, stiffness, damping;    /* For a unit mass and one substep. */
    wide limit, motor, spring, swing; /* Impulses. */
    bool powered;                     /* Some lane has a motor or a spring. */
} axial_rows;

typedef struct joint_rows {
    anchor_rows anchor;
    wide4 frames[2];
    axial_rows axial;
} joint_rows;

ALWAYS_INLINE size_t joint_bytes(joint_form form) {
    return form == FORM_ISOTROPIC ? sizeof(isotropic_rows)
           : form == FORM_ANCHOR  ? sizeof(anchor_rows)
                                  : sizeof(joint_rows);
}

/* `on_a` and `on_b` are scaled. Slot a is always the owner's. */
ALWAYS_INLINE void emit_joint(const joint_head *head, wide3 on_a, wide3 on_b, delta_pair *deltas) {
    emit_deltas(deltas, w3_select(head->swapped, w3_neg(head->push), head->push), w_all(0),
                w3_select(head->swapped, on_b, on_a), w3_select(head->swapped, on_a, on_b));
}

ALWAYS_INLINE void emit_isotropic(const isotropic_rows *r, wide3 arm_a, wide3 arm_b,
                                  delta_pair *deltas) {
    emit_joint(&r->head, w3_scale(w3_cross(r->head.push, arm_a), r->spin_gains[0]),
               w3_scale(w3_cross(arm_b, r->head.push), r->spin_gains[1]), deltas);
}

ALWAYS_INLINE void emit_anchor(const anchor_rows *r, wide3 arm_a, wide3 arm_b, delta_pair *deltas) {
    wide3 push = r->head.push;
    emit_joint(&r->head, wm_unapply(&r->roots[0], w3_sub(w3_cross(push, arm_a), r->twist)),
               wm_unapply(&r->roots[1], w3_add(w3_cross(arm_b, push), r->twist)), deltas);
}

/* The whole turns in a hinge's angle, in radians. */
static inline double whole_turns(double angle) {
    return WHOLE_TURN * floor(angle / WHOLE_TURN + 0.5);
}

/* One of a joint's bodies, in this substep. */
typedef struct joint_end {
    wide3 velocity, spin, moved;
    wide4 turned;
    wide_mask tumbles;
} joint_end;

ALWAYS_INLINE joint_end gather_end(const solver_context *s, const uint32_t ends[LANES]) {
    const records turns = records_at(s->turns, sizeof *s->turns, ends);
    wide4 spin = w_gather(turns.at, offsetof(body_turn, spin));
    return (joint_end){w_gather(turns.at, offsetof(body_turn, velocity)).xyz, spin.xyz,
                       w_gather(turns.at, offsetof(body_turn, moved)).xyz,
                       w_gather(turns.at, offsetof(body_turn, turned)), spin.w > 0.0F};
}

/* The speed at which a locked row is to mend its error; `rate` is per second. */
ALWAYS_INLINE wide bias_speed(wide error, float rate) {
    return w_clamp(error, w_all(-WIDEST_GAP), w_all(WIDEST_GAP)) * rate;
}

void WIDE(zoe__prepare_joints)(const batches *run, uint32_t number);
void WIDE(zoe__collide_joints)(const batches *run, uint32_t number);
void WIDE(zoe__collide_isotropic)(const batches *run);
void WIDE(zoe__store_joints)(const batches *run, uint32_t number);

#endif
