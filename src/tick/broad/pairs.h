/* Find pairs: which awake bodies may touch or sense each other. It offers every pair whose extents
 * meet, and may offer some that nearly do. */
#ifndef ZOE_TICK_BROAD_PAIRS_H
#define ZOE_TICK_BROAD_PAIRS_H

#include "tick/broad/swept_bounds.h"

typedef struct pair_list {
    /* By the body that would own the contacts: its partners' indices, in order. One may repeat. */
    const uint32_t *start, *partners;
} pair_list;

/* Fails with ZOE_ERROR_LIMIT if too many bodies overlap. */
zoe_status zoe__find_pairs(const workspace *work, const bounds_set *bounds, pair_list *pairs);

/* The same for a set that joins small worlds, within each of them. */
zoe_status zoe__find_joined_pairs(const workspace *work, const body_set *bodies,
                                  const bounds_set *bounds, pair_list *pairs);

#endif
