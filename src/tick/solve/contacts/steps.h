/* How stiff each row of a manifold may be. A row's step is the impulse with which it answers a unit
 * of speed. The steps are chosen so that all the rows together, on bodies with their split masses,
 * answer no motion with more than would stop it. */
#ifndef ZOE_TICK_SOLVE_CONTACTS_STEPS_H
#define ZOE_TICK_SOLVE_CONTACTS_STEPS_H

#include "tick/solve/contacts/impulses.h"

/* What a unit impulse of a row does to each body's scaled spin, on its split mass. */
typedef struct levers {
    wide3 a, b;
} levers;

typedef struct symmetric2 {
    wide xx, xy, yy;
} symmetric2;

/* The two bodies, with their split masses. */
typedef struct split_pair {
    wide3 gain;        /* Both inverse masses, by the world's axes. */
    wide inverse_mass; /* The same without locks. */
    wide weights[2];   /* What each body's mass is divided by. */
} split_pair;

/* The normal rows, as one at the middle of the patch and two that tilt it. */
typedef struct normal_rows {
    levers middle, tilts[2];
    symmetric2 spread; /* The sum of the points' levers times themselves. */
    wide step, whole;  /* Of each point; of all the points and the middle together. */
} normal_rows;

/* The couplings of some row with those three. */
typedef struct normal_couplings {
    wide middle, tilts[2];
} normal_couplings;

ALWAYS_INLINE wide coupling(levers x, levers y) {
    return w3_dot(x.a, y.a) + w3_dot(x.b, y.b);
}

ALWAYS_INLINE wide larger_eigenvalue(symmetric2 m) {
    wide half = 0.5F * (m.xx - m.yy);
    return 0.5F * (m.xx + m.yy) + w_sqrt(half * half + m.xy * m.xy);
}

ALWAYS_INLINE wide between(symmetric2 m, const wide u[2], const wide v[2]) {
    return u[0] * (m.xx * v[0] + m.xy * v[1]) + u[1] * (m.xy * v[0] + m.yy * v[1]);
}

/* The levers of torques about the contact's three axes. */
ALWAYS_INLINE void find_turns(contact_rows r, const split_pair *pair, levers turns[3]) {
    wide3 sides[2][3];
    UNROLL for (uint32_t side = 0; side < 2; side++) {
        const wide_matrix *m = &r.sides[side].root;
        wide weight = w_sqrt(pair->weights[side]);
        sides[side][0] = w3_scale((wide3){m->x.x, m->y.x, m->z.x}, weight);
        sides[side][1] = w3_scale((wide3){m->x.y, m->y.y, m->z.y}, weight);
        sides[side][2] = w3_scale((wide3){m->x.z, m->y.z, m->z.z}, weight);
    }
    UNROLL for (uint32_t k = 0; k < 3; k++) turns[k] = (levers){sides[0][k], sides[1][k]};
}

/* The levers of a push along one of those axes, at the middle of the patch. */
ALWAYS_INLINE levers pushing_levers(contact_rows r, const levers turns[3], uint32_t axis) {
    uint32_t next = (axis + 1) % 3;
    uint32_t last = (axis + 2) % 3;
    const wide3 arms[] = {r.sides[0].arm, r.sides[1].arm};
    return (levers){w3_sub(w3_scale(turns[next].a, w3_at(arms[0], last)),
                           w3_scale(turns[last].a, w3_at(arms[0], next))),
                    w3_sub(w3_scale(turns[next].b, w3_at(arms[1], last)),
                           w3_scale(turns[last].b, w3_at(arms[1], next)))};
}

ALWAYS_INLINE symmetric2 couplings_of(const levers rows[2]) {
    return (symmetric2){coupling(rows[0], rows[0]), coupling(rows[0], rows[1]),
                        coupling(rows[1], rows[1])};
}

ALWAYS_INLINE normal_couplings couple(contact_rows r, const normal_rows *n, levers row,
                                      wide linear) {
    normal_couplings found = {linear + coupling(n->middle, row), {w_all(0), w_all(0)}};
    UNROLL for (uint32_t k = 0; k < 2; k++) if (r.count > 1) found.tilts[k] =
        coupling(n->tilts[k], row);
    return found;
}

/* What two rows have in common through the normal rows. */
ALWAYS_INLINE wide in_common(contact_rows r, const normal_rows *n, const normal_couplings *x,
                             const normal_couplings *y) {
    wide common = n->whole * x->middle * y->middle;
    return r.count > 1 ? common + n->step * between(n->spread, x->tilts, y->tilts) : common;
}

ALWAYS_INLINE wide most_in_common(contact_rows r, const normal_rows *n,
                                  const normal_couplings rows[2], wide step) {
    return larger_eigenvalue((symmetric2){step * in_common(r, n, &rows[0], &rows[0]),
                                          step * in_common(r, n, &rows[0], &rows[1]),
                                          step * in_common(r, n, &rows[1], &rows[1])});
}

/* The inverse of a row's coupling with itself. Where locks leave it next to nothing, the row fades
 * out, so that an overlap that nothing can mend presses on nothing. */
ALWAYS_INLINE wide normal_step(wide self, wide inverse_mass) {
    wide inverse = w_inverse(w_max(self, LEAST_MOBILITY * inverse_mass));
    return inverse * (self * inverse);
}

ALWAYS_INLINE void step_points(contact_rows r, const split_pair *pair, normal_rows *n) {
    wide3 normal = r.head->normal;
    const normal_couplings own =
        couple(r, n, n->middle, w3_dot(w3_mul(pair->gain, normal), normal));
    n->step = n->whole = normal_step(own.middle, pair->inverse_mass);
    if (r.count == 1)
        return;
    symmetric2 q = {0};
    EACH_POINT(i, 0, r.count) {
        const wide *lever = r.patch->levers[i];
        q = (symmetric2){q.xx + lever[0] * lever[0], q.xy + lever[0] * lever[1],
                         q.yy + lever[1] * lever[1]};
    }
    n->spread = q;
    /* The eigenvalues of q g are the ease of tilting, here beside that of the middle. */
    symmetric2 g = couplings_of(n->tilts);
    wide mass = w_inverse(w_max(own.middle, LEAST_MOBILITY * pair->inverse_mass));
    g = (symmetric2){g.xx * mass, g.xy * mass, g.yy * mass};
    wide half = 0.5F * (q.xx * g.xx + q.yy * g.yy) + q.xy * g.xy;
    wide product = (q.xx * q.yy - q.xy * q.xy) * (g.xx * g.yy - g.xy * g.xy);
    wide each =
        1.0F / w_max(half + w_sqrt(w_max(half * half - product, w_all(0))), w_all((float)r.count));
    const wide tilts[] = {own.tilts[0] * mass, own.tilts[1] * mass};
    n->whole /= 1.0F + w_sqrt(w_max(between(q, tilts, tilts) * each, w_all(0)));
    n->step = n->whole * each;
}

/* One step for both rows of a circle. Unequal steps would make the force of a sliding contact lean
 * towards one axis. */
ALWAYS_INLINE wide circle_step(symmetric2 m) {
    wide scale = w_inverse(m.xx + m.yy);
    return scale *
           w_inverse(larger_eigenvalue((symmetric2){m.xx * scale, m.xy * scale, m.yy * scale}));
}

/* Two groups of rows whose directions meet at an angle with cosine c stay within the bound if they
 * take 1 / (1 + c / q) and 1 / (1 + c q) of their steps. Friction gives way, since it does not sag.
 */
ALWAYS_INLINE void set_steps(contact_rows r, const split_pair *pair, wide stiffness,
                             wide friction_stiffness) {
    levers turns[3];
    find_turns(r, pair, turns);
    normal_rows n = {.middle = pushing_levers(r, turns, 2), .tilts = {turns[0], turns[1]}};
    step_points(r, pair, &n);

    const wide3 *t = r.frame->tangents;
    const levers slides[] = {pushing_levers(r, turns, 0), pushing_levers(r, turns, 1)};
    const wide3 moved[] = {w3_mul(pair->gain, t[0]), w3_mul(pair->gain, t[1])};
    symmetric2 own = couplings_of(slides);
    own = (symmetric2){w_max(own.xx + w3_dot(moved[0], t[0]), LEAST_MOBILITY * pair->inverse_mass),
                       own.xy + w3_dot(moved[0], t[1]), own.yy + w3_dot(moved[1], t[1])};
    wide slide_step = circle_step(own);
    wide twist_step = w_all(0);
    wide roll_step = w_all(0);
    wide common = w_all(0);
    if (r.has_patch) {
        wide part = w_where(r.patch->twist_radius > 0.0F, w_all(TWIST_PART));
        wide roll_part =
            r.is_full ? w_where(r.full->roll_radius > 0.0F, w_all(ROLL_PART)) : w_all(0);
        slide_step *= 1.0F - part - roll_part;
        twist_step = part * w_inverse(coupling(turns[2], turns[2]));
        const normal_couplings twist = couple(r, &n, turns[2], w_all(0));
        common = twist_step * in_common(r, &n, &twist, &twist);
        if (r.is_full) {
            roll_step = roll_part * circle_step(couplings_of(turns));
            const normal_couplings rolls[] = {couple(r, &n, turns[0], w_all(0)),
                                              couple(r, &n, turns[1], w_all(0))};
            common += most_in_common(r, &n, rolls, roll_step);
        }
    }
    const normal_couplings tangents[] = {
        couple(r, &n, slides[0], w3_dot(moved[0], r.head->normal)),
        couple(r, &n, slides[1], w3_dot(moved[1], r.head->normal))};
    common += w_where(r.grip->friction > 0.0F, most_in_common(r, &n, tangents, slide_step));
    wide cosine = w_sqrt(w_clamp(common, w_all(0), w_all(1)));
    stiffness /= 1.0F + cosine * (1 / FRICTION_YIELD);
    friction_stiffness /= 1.0F + cosine * FRICTION_YIELD;

    r.head->step = n.step * stiffness;
    r.grip->step = slide_step * friction_stiffness;
    if (r.has_patch) {
        r.patch->middle_step = w_max(n.whole - (float)r.count * n.step, w_all(0)) * stiffness;
        r.patch->twist_step = twist_step * friction_stiffness;
    }
    if (r.is_full)
        r.full->roll_step = roll_step * friction_stiffness;
}

#endif
