/* A block of rows in which each lane locks rows of its own choice.
 *
 * The locked rows are eliminated where they stand, as in block.h. The others are then solved side
 * by side, as a manifold's are: each takes for its coupling a bound on what all of them do
 * together. So however tightly they are coupled, they obey the bound on stability that one row
 * does. */
#ifndef ZOE_TICK_SOLVE_JOINTS_MASKED_BLOCK_H
#define ZOE_TICK_SOLVE_JOINTS_MASKED_BLOCK_H

#include "tick/solve/joints/block.h"

/* What is left of the rows that act, once the locked ones hold. Each is 0 for any other. */
typedef struct open_rows {
    wide masses[BLOCK_ROWS];  /* Of each alone. */
    wide spreads[BLOCK_ROWS]; /* The coupling that each takes. */
} open_rows;

/* Leaves both triangles of the couplings filled, and `inverses` 0 for a row that is not locked. */
static inline void factor_masked(block *b, const wide_mask *locked, const wide_mask *acting,
                                 open_rows *open) {
    wide whole[BLOCK_ROWS];
    EACH_ROW(i, 0, BLOCK_ROWS) {
        whole[i] = b->couplings[i][i];
        EACH_ROW(j, 0, i)
            b->couplings[j][i] = b->couplings[i][j];
    }
    for (uint32_t k = 0; k < BLOCK_ROWS; k++) {
        const wide pivot = w_max(b->couplings[k][k], LEAST_PIVOT * whole[k]);
        b->inverses[k] = w_where(locked[k] & (whole[k] > b->least[k]), w_inverse(pivot));
        for (uint32_t i = 0; i < BLOCK_ROWS; i++) {
            const wide_mask open_yet = i > k ? ~(wide_mask){0} : ~locked[i];
            b->lower[i][k] = w_where(open_yet, b->couplings[i][k] * b->inverses[k]);
            EACH_ROW(j, 0, BLOCK_ROWS)
                b->couplings[i][j] -= b->lower[i][k] * b->couplings[k][j];
        }
    }
    wide roots[BLOCK_ROWS];
    EACH_ROW(i, 0, BLOCK_ROWS) {
        b->couplings[i][i] = w_max(b->couplings[i][i], LEAST_PIVOT * whole[i]);
        open->masses[i] =
            w_where(acting[i] & (whole[i] > b->least[i]), w_inverse(b->couplings[i][i]));
        roots[i] = w_sqrt(open->masses[i]);
    }
    EACH_ROW(i, 0, BLOCK_ROWS) {
        wide sum = w_all(0);
        EACH_ROW(j, 0, BLOCK_ROWS)
            sum += w_abs(b->couplings[i][j]) * roots[j];
        open->spreads[i] = sum * roots[i] * b->couplings[i][i];
    }
}

/* Passes the locked rows' errors, or their biases, on to the rows after them and to the open ones.
 */
static inline void pass_on(const block *b, wide values[BLOCK_ROWS]) {
    EACH_ROW(k, 0, BLOCK_ROWS) {
        EACH_ROW(i, 0, BLOCK_ROWS)
            values[i] -= b->lower[i][k] * values[k];
    }
}

/* What impulses of the rows that act do to the error of one of them. */
static inline wide effect_on(const block *b, uint32_t row, const wide impulses[BLOCK_ROWS]) {
    wide sum = w_all(0);
    EACH_ROW(j, 0, BLOCK_ROWS)
        sum += b->couplings[row][j] * impulses[j];
    return sum;
}

/* Sets every impulse, from those of the rows that act. The errors have been passed on. */
static inline void finish_masked(block *b, const wide impulses[BLOCK_ROWS], wide kept) {
    EACH_ROW(i, 0, BLOCK_ROWS)
        b->impulses[i] = impulses[i] - b->errors[i] * b->inverses[i] * kept;
    EACH_ROW(back, 0, BLOCK_ROWS) {
        const uint32_t k = BLOCK_ROWS - 1 - back;
        EACH_ROW(i, 0, BLOCK_ROWS)
            b->impulses[k] -= b->lower[i][k] * b->impulses[i];
    }
}

#endif
