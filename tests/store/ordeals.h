/* What every kind of state in a world must come through. */
#ifndef ZOE_TESTS_ORDEALS_H
#define ZOE_TESTS_ORDEALS_H

#include "playground.h"

/* Things to put among a playground's furniture, and a random edit of them. */
typedef struct company {
    void (*add)(playground *p, uint32_t count);
    zoe_status (*stir)(playground *p, uint32_t count);
    uint32_t count;
} company;

/* They are saved, sent, ticked among many and run again with the same bits, and running again
 * spares most of them. */
void check_timelines(const company *of);

/* Widths, threads and pair finders give one hash. */
void check_engines(const company *of);

/* Each allocation of the next tick, and of sending it, is refused in turn. This closes `p`. */
void check_refusals(playground *p, ledger *book);

#endif
