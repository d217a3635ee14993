/* Three coupled rows whose impulse is one vector, of bounded length. */
#ifndef ZOE_TICK_SOLVE_JOINTS_BOUNDED_H
#define ZOE_TICK_SOLVE_JOINTS_BOUNDED_H

#include "tick/solve/joints/rows.h"

enum {
    BOUNDING_STEPS = 3
};

/* A symmetric matrix as L D transpose(L). A row of zeros stays one in the inverse. */
typedef struct factors {
    wide yx, zx, zy; /* Of L. */
    wide3 inverses;  /* Of D. */
} factors;

/* Of `scale` times the matrix, with `shift` added to its diagonal. */
ALWAYS_INLINE factors factor_three(const wide_matrix *m, wide scale, wide shift) {
    const wide3 own = {m->x.x * scale + shift, m->y.y * scale + shift, m->z.z * scale + shift};
    const wide3 mixed = {m->y.z * scale, m->x.z * scale, m->x.y * scale};
    factors f = {.inverses.x = w_inverse(own.x)};
    f.yx = mixed.z * f.inverses.x;
    f.zx = mixed.y * f.inverses.x;
    f.inverses.y = w_inverse(w_max(own.y - f.yx * mixed.z, LEAST_PIVOT * own.y));
    const wide left = mixed.x - f.zx * mixed.z;
    f.zy = left * f.inverses.y;
    f.inverses.z = w_inverse(w_max(own.z - f.zx * mixed.y - f.zy * left, LEAST_PIVOT * own.z));
    return f;
}

ALWAYS_INLINE wide3 solve_three(const factors *f, wide3 v) {
    v.y -= f->yx * v.x;
    v.z -= f->zx * v.x + f->zy * v.y;
    v = w3_mul(v, f->inverses);
    v.y -= f->zy * v.z;
    v.x -= f->yx * v.y + f->zx * v.z;
    return v;
}

ALWAYS_INLINE wide3 w3_at_most(wide3 v, wide most) {
    const wide size = w_sqrt(w3_dot(v, v));
    return w3_select(most > 0.0F,
                     w3_scale(v, w_select(size > most, most * w_inverse(size), w_all(1))),
                     (wide3){0});
}

/* Solves that matrix for `wanted`. A solution longer than `most` is not just cut down: that would
 * point the way in which the bodies are hardest to turn. The diagonal is raised until it fits, by
 * Newton's method on the inverse of its length. */
static inline wide3 solve_bounded(const wide_matrix *m, wide scale, wide shift, wide3 wanted,
                                  wide most) {
    for (uint32_t step = 0;; step++) {
        const factors f = factor_three(m, scale, shift);
        const wide3 solved = solve_three(&f, wanted);
        const wide size = w_sqrt(w3_dot(solved, solved));
        const wide_mask over = (size > most) & (most > 0.0F);
        if (step == BOUNDING_STEPS || !w_bits(over))
            return w3_at_most(solved, most);
        const wide3 way = w3_scale(solved, w_inverse(size));
        shift += w_where(over, w_min((size - most) * w_inverse(most), w_all(1e18F)) *
                                   w_inverse(w3_dot(way, solve_three(&f, way))));
    }
}

ALWAYS_INLINE wide trace_of(const wide_matrix *m) {
    return m->x.x + m->y.y + m->z.z;
}

/* The greatest eigenvalue of a symmetric matrix that has no negative one: the mean of them all,
 * weighted by a high power of each. */
static inline wide greatest_eigenvalue(const wide_matrix *m) {
    wide_matrix power = *m;
    for (uint32_t squarings = 0; squarings < 5; squarings++) {
        const wide scale = w_inverse(trace_of(&power));
        const wide_matrix unit = {w3_scale(power.x, scale), w3_scale(power.y, scale),
                                  w3_scale(power.z, scale)};
        power = (wide_matrix){wm_apply(&unit, unit.x), wm_apply(&unit, unit.y),
                              wm_apply(&unit, unit.z)};
    }
    return (w3_dot(m->x, power.x) + w3_dot(m->y, power.y) + w3_dot(m->z, power.z)) *
           w_inverse(trace_of(&power));
}

#endif
