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

/* A kernel that needs more says so before it includes this. */
#ifndef BLOCK_ROWS
#define BLOCK_ROWS 6
#endif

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
ALWAYS_INLINE void solve_locked(block *b, uint32_t locked, uint32_t count, wide kept) {
    EACH_ROW(i, 0, locked) {
        b->impulses[i] = b->errors[i] * b->inverses[i] * -kept;
        EACH_ROW(j, i + 1, count)
            b->errors[j] -= b->lower[j][i] * b->errors[i];
    }
}

ALWAYS_INLINE void substitute_back(block *b, uint32_t locked, uint32_t count) {
    EACH_ROW(back, 0, locked) {
        uint32_t i = locked - 1 - back;
        EACH_ROW(j, i + 1, count)
            b->impulses[i] -= b->lower[j][i] * b->impulses[j];
    }
}

#endif
