/* The rows of a batch of joints.
 *
 * A joint's anchors and axes turn with its bodies, so unlike a contact's its couplings are found
 * anew in every substep, and only what they are found from is kept. Here `a` and `b` are the
 * joint's own, whichever body owns it, and vectors are as they were when the tick began. */
#ifndef ZOE_TICK_SOLVE_JOINTS_ROWS_H
#define ZOE_TICK_SOLVE_JOINTS_ROWS_H

#include "base/wide_rotation.h"
#include "tick/solve/shared/splitting.h"

/* What every form has. */
typedef struct joint_head {
    batch_ends ends;
    wide_mask swapped;
    wide3 offset; /* From a's centre of mass to b's. */
    wide3 arms[2];
    wide stiffness, lead;
    wide leak;         /* From the speed that an impulse makes to the bias that would sustain it. */
    wide reaches[2];   /* The multiple of the gap that is added to each arm. */
    wide turns[2];     /* The part of each body's give that is from turning. */
    wide3 velocity;    /* Of b's anchor from a's, in the latest substep. */
    wide3 old_arms[2]; /* In the latest substep. */
    wide3 push, total_push;
    wide strain;    /* The bias that would sustain its load, m/s. */
    wide firmness;  /* The part of its full bias that it uses; see mending.h. */
    wide springing; /* Over 1 if it is still mending too fast to be left unsettled. */
} joint_head;

/* What only settling uses. `push` runs ahead of the solved one. */
typedef struct joint_settling {
    wide unsettled, gain, shares[2], per_load[2];
    wide3 push, solved_push;
} joint_settling;

/* A bare ball joint between isotropic bodies, whose inertia is one number. Its coupling is divided
 * by its largest possible eigenvalue. */
typedef struct isotropic_rows {
    joint_head head;
    wide spin_gains[2], leverage[2];
    wide coupling, mass; /* That eigenvalue, and its inverse. */
    wide linear;         /* The part of the coupling that is not from turning. */
    joint_settling late;
} isotropic_rows;

/* The start of every other form. */
typedef struct anchor_rows {
    joint_head head;
    wide_matrix roots[2]; /* Transposed. */
    wide weights[2];      /* Of the roots, in the couplings. */
    wide gain;            /* Both inverse masses, weighted. */
    wide slack;           /* Added to the coupling of a twisting row that a lock may fight. */
    wide least_twist;     /* A twisting row whose coupling is less than this cannot move. */
    wide3 spin;           /* b's less a's, in the latest substep. */
    wide3 twist, total_twist;
    wide3 partner_velocity, partner_spin; /* Of a kinematic partner. */
    bool partner_moves;
    joint_settling late;
    wide3 extra_twist, solved_twist;
} anchor_rows;

/* A bare ball joint between any bodies. `frozen`, here and below, is the block as settling keeps
 * it: its factors, and the rows' directions. */
typedef struct bare_rows {
    anchor_rows anchor;
    wide frozen[6];
} bare_rows;

/* What acts on a joint's position. A hinge's angles count from the whole turn that it began in. */
typedef struct axial_rows {
    wide first, position, next; /* In the first substep, the latest, and as expected next. */
    wide low, high, swing_limit;
    wide target, slowest, fastest, strongest, kept;
    wide rest, stiffness, damping; /* For a unit mass and one substep. */
    wide spring_mass;
    wide limit, motor, spring, swing; /* Impulses. For a rod, `swing` is the coupling it holds. */
    wide totals[2];                   /* Of the limit and the swing. */
    settling extras[2];
    bool powered;  /* Some lane has a motor, a spring or friction. */
    bool rubs;     /* Some lane has friction. */
    wide friction; /* The most that it gives. Its impulse is counted in `motor`... */
    wide driven;   /* ...of which this is then the motor's own. */
} axial_rows;

enum {
    FROZEN_FACTORS = 6 * 7 / 2, /* The lower triangle of six rows. */
    FROZEN_DIRECTIONS = 6 * 3
};

typedef struct joint_rows {
    anchor_rows anchor;
    wide4 frames[2];
    axial_rows axial;
    wide frozen[FROZEN_FACTORS + FROZEN_DIRECTIONS];
} joint_rows;

/* Its axes are in the order of its gimbal (world/six_axis.h): three travels, and then three turns.
 * `joint.axial.next` is the last turn as expected next. */
typedef struct six_axis_rows {
    joint_rows joint;
    wide_matrix frames[2];
    wide handedness, first_near;
    wide_mask loose;
    wide_mask locked[ZOE_AXIS_COUNT];
    wide_mask acting[ZOE_AXIS_COUNT]; /* Not locked, and yet something acts on it. */
    wide impulses[ZOE_AXIS_COUNT];    /* Of those. */
    axial_rows axes[ZOE_AXIS_COUNT];
    bool sprung; /* Some axis of some lane has a spring. */
} six_axis_rows;

/* `joint.axial.limit` is the impulse on b, and `joint.axial.next` how far the teeth have given. */
typedef struct gear_rows {
    joint_rows joint;
    wide3 axes[2]; /* Each times its part in the row, of which the greater is 1. */
    wide3 now[2];  /* The same in the latest pass. */
    wide part;     /* b's. */
    wide speed;    /* Of the row, in the latest substep. */
    wide impulse;
    settling extra;
} gear_rows;

typedef struct drive_rows {
    joint_rows joint;
    wide4 aim;                /* Where b's frame is wanted. It turns with a. */
    wide rate, damping_ratio; /* The first in radians a substep. */
    wide strongest, friction; /* The most that the drive gives, and that friction does. */
    wide inertia;
    bool drives, rubs; /* Some lane does. */
} drive_rows;

ALWAYS_INLINE bool has_six_axes(uint32_t form) {
    return form == JOINT_FORM(SIX_AXIS) || form == FORM_PINNED_AXES;
}

ALWAYS_INLINE bool has_twist_and_swing(uint32_t form) {
    return form == JOINT_FORM(BALL) || form == FORM_DRIVEN_BALL;
}

ALWAYS_INLINE size_t joint_bytes(joint_form form) {
    return form == FORM_ISOTROPIC         ? sizeof(isotropic_rows)
           : form == FORM_ANCHOR          ? sizeof(bare_rows)
           : form <= JOINT_FORM(DISTANCE) ? sizeof(joint_rows)
           : has_six_axes(form)           ? sizeof(six_axis_rows)
           : form == JOINT_FORM(GEAR)     ? sizeof(gear_rows)
                                          : sizeof(drive_rows);
}

ALWAYS_INLINE void set_lane(wide3 *all, uint32_t k, vec3 one) {
    all->x[k] = one.x;
    all->y[k] = one.y;
    all->z[k] = one.z;
}

/* `on_a` and `on_b` are scaled. Slot a is always the owner's. `late` is set only while settling. */
ALWAYS_INLINE void emit_joint(const joint_head *head, wide3 push, wide3 on_a, wide3 on_b,
                              const joint_settling *late, delta_pair *deltas) {
    wide spares[2] = {0};
    if (late) {
        /* A lane that takes no part must emit nothing, even if it has blown up. */
        wide_mask idle = late->gain == 0.0F;
        push = w3_select(idle, (wide3){0}, push);
        on_a = w3_select(idle, (wide3){0}, on_a);
        on_b = w3_select(idle, (wide3){0}, on_b);
        spares[0] = w_select(head->swapped, late->shares[1], late->shares[0]);
        spares[1] = w_select(head->swapped, late->shares[0], late->shares[1]);
    }
    emit_deltas(deltas, w3_select(head->swapped, w3_neg(push), push), spares,
                w3_select(head->swapped, on_b, on_a), w3_select(head->swapped, on_a, on_b));
}

ALWAYS_INLINE void emit_isotropic(const isotropic_rows *r, bool settles, delta_pair *deltas) {
    const wide3 *arms = r->head.old_arms;
    wide3 push = settles ? r->late.push : r->head.push;
    emit_joint(&r->head, push, w3_scale(w3_cross(push, arms[0]), r->spin_gains[0]),
               w3_scale(w3_cross(arms[1], push), r->spin_gains[1]), settles ? &r->late : NULL,
               deltas);
}

ALWAYS_INLINE void emit_anchor(const anchor_rows *r, bool settles, delta_pair *deltas) {
    const wide3 *arms = r->head.old_arms;
    wide3 push = settles ? r->late.push : r->head.push;
    wide3 twist = settles ? r->extra_twist : r->twist;
    emit_joint(&r->head, push, wm_unapply(&r->roots[0], w3_sub(w3_cross(push, arms[0]), twist)),
               wm_unapply(&r->roots[1], w3_add(w3_cross(arms[1], push), twist)),
               settles ? &r->late : NULL, deltas);
}

/* Moves both arms to one point within the gap, so that the joint conserves angular momentum. A
 * body gives far less along its arm than across it, so the gap along the arm is measured as a
 * change in its length, which turning leaves alone. Returns the gap so measured. */
ALWAYS_INLINE wide3 meet_in_gap(const joint_head *head, wide3 gap, wide3 arms[2]) {
    wide3 measured = gap;
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        wide3 out = w3_scale(gap, head->reaches[side]);
        wide3 across = w3_cross(arms[side], out);
        wide3 longer = w3_add(arms[side], out);
        /* To second order in the angle between the two arms. */
        wide square = w3_dot(longer, longer);
        wide bow = head->turns[side] * w3_dot(across, across) *
                   w_inverse(square * (square + w3_dot(arms[side], arms[side])));
        measured = w3_step(measured, longer, side ? bow : -bow);
        arms[side] = longer;
    }
    return measured;
}

/* Follows a speed as contacts do, and returns the one to answer. */
ALWAYS_INLINE wide3 follow_speed(wide3 *latest, wide3 predicted, wide lead, bool first) {
    if (!first)
        *latest = w3_scale(w3_add(*latest, predicted), w_all(0.5F));
    return w3_step(*latest, w3_sub(predicted, *latest), lead);
}

/* Only a ball joint's `swing` is an impulse, which scales with the substep. */
static inline float swing_scale(joint_form form, float scale) {
    return has_twist_and_swing(form) ? scale : 1;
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
    wide load; /* While impacts settle. */
} joint_end;

ALWAYS_INLINE joint_end gather_end(const solver_context *s, const uint32_t ends[LANES]) {
    const records turns = records_at(s->turns, sizeof *s->turns, ends);
    wide4 spin = w_gather(turns.at, offsetof(body_turn, spin));
    wide4 velocity = w_gather(turns.at, offsetof(body_turn, velocity));
    return (joint_end){velocity.xyz,
                       spin.xyz,
                       w_gather(turns.at, offsetof(body_turn, moved)).xyz,
                       w_gather(turns.at, offsetof(body_turn, turned)),
                       spin.w > 0.0F,
                       velocity.w};
}

ALWAYS_INLINE void fetch_joints(const batches *run, size_t batch) {
    const joint_links *set = run->source;
    const lane *lanes = run->lanes + batch * LANES;
    for (uint32_t k = 0; batch < run->count && k < LANES && lanes[k].item != NO_INDEX; k++) {
        prefetch_bytes(&set->joints[lanes[k].item], 0, sizeof(joint) + CACHE_LINE / 2);
        prefetch_bytes(&set->links[lanes[k].item], 0, sizeof(joint_link) + CACHE_LINE / 2);
    }
}

void WIDE(zoe__prepare_joints)(const batches *run, uint32_t number);
void WIDE(zoe__collide_joints)(const batches *run, uint32_t number);
void WIDE(zoe__settle_joints)(const batches *run, uint32_t number);
void WIDE(zoe__store_joints)(const batches *run, uint32_t number);

void WIDE(zoe__prepare_six_axes)(const batches *run, uint32_t number);
void WIDE(zoe__collide_six_axes)(const batches *run, uint32_t number);
void WIDE(zoe__settle_six_axes)(const batches *run, uint32_t number);
void WIDE(zoe__store_six_axes)(const batches *run, uint32_t number);

void WIDE(zoe__prepare_gears)(const batches *run, uint32_t number);
void WIDE(zoe__collide_gears)(const batches *run, uint32_t number);
void WIDE(zoe__settle_gears)(const batches *run, uint32_t number);

void WIDE(zoe__prepare_drives)(const batches *run, uint32_t number);
void WIDE(zoe__collide_drives)(const batches *run, uint32_t number);

void WIDE(zoe__collide_isotropic)(const batches *run, uint32_t number);
void WIDE(zoe__settle_isotropic)(const batches *run, uint32_t number);

#endif
