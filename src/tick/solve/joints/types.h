/* The types of joint. A type is only a choice of rows, each of which pushes along a direction or
 * twists about one. A row's direction is the exact gradient of its position: one that is right only
 * for a small error does work round a closed path. */
#ifndef ZOE_TICK_SOLVE_JOINTS_TYPES_H
#define ZOE_TICK_SOLVE_JOINTS_TYPES_H

#include "tick/solve/joints/block.h"

/* Calls `pass(run, form, number)`, compiled apart for each form that has a block. */
#define FOR_BLOCK_FORM(pass, run, number)            \
    do {                                             \
        if ((run)->form == FORM_ANCHOR)              \
            pass(run, FORM_ANCHOR, number);          \
        else if (has_twist_and_swing((run)->form))   \
            pass(run, JOINT_FORM(BALL), number);     \
        else if ((run)->form == JOINT_FORM(HINGE))   \
            pass(run, JOINT_FORM(HINGE), number);    \
        else if ((run)->form == JOINT_FORM(SLIDER))  \
            pass(run, JOINT_FORM(SLIDER), number);   \
        else if ((run)->form == JOINT_FORM(WELD))    \
            pass(run, JOINT_FORM(WELD), number);     \
        else                                         \
            pass(run, JOINT_FORM(DISTANCE), number); \
    } while (0)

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

/* Its first body is a rail, which is pushed where the carriage is. */
ALWAYS_INLINE bool has_rail(uint32_t form) {
    return form == JOINT_FORM(SLIDER) || form == JOINT_FORM(SIX_AXIS);
}

ALWAYS_INLINE bool pushes(layout l, uint32_t row) {
    return row - l.first_push < l.pushes;
}

/* A joint as it is in this substep. Differences are b's less a's. */
typedef struct stance {
    wide3 arms[2];
    wide_matrix roots[2];
    wide4 turned[2];
    wide3 gap, velocity, spin;
    wide loads[2];
    wide3 directions[BLOCK_ROWS];
    wide positions[BLOCK_ROWS];
} stance;

ALWAYS_INLINE void set_row(stance *p, uint32_t row, wide3 direction, wide position) {
    p->directions[row] = direction;
    p->positions[row] = position;
}

/* `angle`, in the whole turn that brings it nearest to `near`. */
ALWAYS_INLINE wide w_nearest_turn(wide angle, wide near) {
    return angle + (2 * PI_F) * w_round((near - angle) * (0.5F / PI_F));
}

/* The turn of `q` about x. */
ALWAYS_INLINE wide twist_of(wide4 q, wide near) {
    return w_nearest_turn(2.0F * w_angle(q.xyz.x, q.w), near);
}

ALWAYS_INLINE void choose_rows(const joint_rows *r, uint32_t form, stance *p) {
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
    wide3 lean = w3_step(w3_scale(axes.y, bent.y), axes.z, bent.z);
    wide3 middle = w3_step(axes.x, lean, w_inverse(1.0F + w_max(bent.x, w_all(FOLDED))));
    if (form == JOINT_FORM(BALL)) {
        wide sine = w_sqrt(bent.y * bent.y + bent.z * bent.z);
        wide3 across = w3_step(w3_scale(axes.z, bent.y), axes.y, -bent.z);
        set_row(p, 3, w3_select(bent.x > FOLDED, middle, (wide3){0}), twist_of(q, r->axial.next));
        set_row(p, 4, w3_scale(across, 1.0F / w_max(sine, w_all(1e-9F))),
                PI_F / 2 - w_angle(bent.x, sine));
    } else if (form == JOINT_FORM(HINGE)) {
        set_row(p, 3, w3_step(w3_scale(axes.y, bent.x), axes.x, -bent.y), -bent.z);
        set_row(p, 4, w3_step(w3_scale(axes.z, bent.x), axes.x, -bent.z), bent.y);
        set_row(p, 5, middle, twist_of(q, r->axial.next));
    } else {
        uint32_t first = form == JOINT_FORM(WELD) ? 3 : 0;
        wide3 v = q.xyz;
        set_row(p, first, wm_apply(&axes, (wide3){q.w, v.z, -v.y}), 2.0F * v.x);
        set_row(p, first + 1, wm_apply(&axes, (wide3){-v.z, q.w, v.x}), 2.0F * v.y);
        set_row(p, first + 2, wm_apply(&axes, (wide3){v.y, -v.x, q.w}), 2.0F * v.z);
    }
    if (form == JOINT_FORM(SLIDER)) {
        set_row(p, 3, axes.y, w3_dot(axes.y, p->gap));
        set_row(p, 4, axes.z, w3_dot(axes.z, p->gap));
        set_row(p, 5, axes.x, w3_dot(axes.x, p->gap));
    }
}

#endif
