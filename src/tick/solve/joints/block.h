/* Solving all the rows of one joint together.
 *
 * Row by row, a light body on a long arm would hardly converge. So the couplings are factored as
 * L D transpose(L), with the locked rows first. What is then left of a free row's coupling is the
 * ease of moving the joint that way while the rest of it holds: just what a limit, a motor or a
 * spring needs to know. An error is a row's speed, less the speed wanted, times the joint's share.
 */
#ifndef ZOE_TICK_SOLVE_JOINTS_BLOCK_H
#define ZOE_TICK_SOLVE_JOINTS_BLOCK_H

#include "tick/solve/joints/rows.h"

enum {
    BLOCK_ROWS = 6
};

/* A loop over a block's rows that unrolls whole. */
#define EACH_ROW(i, first, end) \
    UNROLL for (uint32_t i = 0; (i) < BLOCK_ROWS; (i)++) if ((i) + 1 > (first) && (i) < (end))

typedef struct block {
    wide couplings[BLOCK_ROWS][BLOCK_ROWS]; /* The lower triangle; once factored, L times D. */
    wide lower[BLOCK_ROWS][BLOCK_ROWS];     /* L. */
    wide inverses[BLOCK_ROWS];              /* Of D; 0 for a row that cannot move. */
    wide least[BLOCK_ROWS];
    wide errors[BLOCK_ROWS], impulses[BLOCK_ROWS];
} block;

/* Free rows keep their couplings with each other, less what passes through the locked ones. */
ALWAYS_INLINE void factor_block(block *b, uint32_t locked, uint32_t count) {
    EACH_ROW(i, 0, count) {
        wide whole = b->couplings[i][i];
        EACH_ROW(j, 0, i + 1) {
            EACH_ROW(k, 0, min_u(j, locked))
                b->couplings[i][j] -= b->couplings[i][k] * b->lower[j][k];
            if (j < min_u(i, locked))
                b->lower[i][j] = b->couplings[i][j] * b->inverses[j];
        }
        b->couplings[i][i] = w_max(b->couplings[i][i], LEAST_PIVOT * whole);
        b->inverses[i] = w_where(whole > b->least[i], w_inverse(b->couplings[i][i]));
    }
}

/* Leaves in `impulses` those of the locked rows as if the free ones had none, and passes what that
 * changes on to the free rows' errors. */
ALWAYS_INLINE void solve_locked(block *b, uint32_t locked, uint32_t count) {
    EACH_ROW(i, 0, locked) {
        wide old = b->impulses[i];
        EACH_ROW(j, i + 1, count)
            old += b->lower[j][i] * b->impulses[j];
        b->impulses[i] = w_where(b->inverses[i] > 0.0F,
                                 (old - b->errors[i] * b->inverses[i]) * (1 - JOINT_SOFTNESS));
        EACH_ROW(j, i + 1, locked)
            b->errors[j] -= b->lower[j][i] * b->errors[i];
        EACH_ROW(j, locked, count)
            b->errors[j] += b->couplings[j][i] * (b->impulses[i] - old);
    }
}

ALWAYS_INLINE void substitute_back(block *b, uint32_t locked, uint32_t count) {
    EACH_ROW(back, 0, locked) {
        uint32_t i = locked - 1 - back;
        EACH_ROW(j, i + 1, count)
            b->impulses[i] -= b->lower[j][i] * b->impulses[j];
    }
}

/* One free row, once the locked ones are solved. */
typedef struct free_row {
    wide position, error;
    wide coupling, mass;
    wide share;
    float per_substep;
    float rate; /* The share of the way that it is brought back within a limit in one substep. */
    float push_speed; /* The fastest that it is. */
} free_row;

ALWAYS_INLINE void change_impulse(free_row *row, wide *impulse, wide solved) {
    solved = w_where(row->mass > 0.0F, solved);
    row->error += row->coupling * (solved - *impulse);
    *impulse = solved;
}

/* The impulse that keeps a gap from closing past zero; never negative. */
ALWAYS_INLINE wide stop_at(const free_row *row, wide gap, wide error, wide old, wide_mask loose) {
    wide_mask clear = (gap > 0.0F) & loose;
    wide mending = w_clamp(gap * (row->rate * row->per_substep), w_all(-row->push_speed),
                           w_all(row->push_speed));
    wide allowed = w_select(clear, gap * row->per_substep, mending);
    return w_max(old - (error + row->share * allowed) * row->mass, w_all(0)) *
           w_select(clear, w_all(1), w_all(1 - JOINT_SOFTNESS));
}

/* Equal limits act as one locked row. */
ALWAYS_INLINE void solve_limits(free_row *row, wide low, wide high, wide *impulse) {
    change_impulse(row, impulse,
                   stop_at(row, row->position - low, row->error, *impulse, low < high) -
                       stop_at(row, high - row->position, -row->error, -*impulse, low < high));
}

/* The stiffness is explicit, so an undamped spring loses nothing; the damping is implicit. */
ALWAYS_INLINE void solve_spring(free_row *row, wide mass, axial_rows *r) {
    wide stiffness = w_min(r->stiffness * mass, STIFFEST_SPRING * row->share * row->mass);
    wide damping = r->damping * mass / row->share;
    wide pull = stiffness * (r->rest - row->position) * row->per_substep;
    change_impulse(row, &r->spring,
                   (pull - damping * (row->error - row->coupling * r->spring)) /
                       (1.0F + damping * row->coupling));
}

/* It nears a target no faster than half its strength could stop it in time. */
ALWAYS_INLINE void solve_motor(free_row *row, axial_rows *r) {
    wide left = r->target - row->position;
    wide safe = w_sqrt(w_min(r->strongest * row->coupling, w_all(1e12F)) *
                       (w_abs(left) * row->per_substep));
    wide wanted = w_clamp(w_clamp(left * (JOINT_RATE * row->per_substep), -safe, safe), r->slowest,
                          r->fastest);
    wide solved = (r->motor - (row->error - row->share * wanted) * row->mass) * r->kept;
    change_impulse(row, &r->motor, w_clamp(solved, -r->strongest, r->strongest));
}

#endif
