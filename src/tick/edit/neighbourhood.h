/* The bearings of some bodies. A contact is in the list of only one of its two, so all must be
 * passed over; but only those that are wanted are looked into. */
#ifndef ZOE_TICK_EDIT_NEIGHBOURHOOD_H
#define ZOE_TICK_EDIT_NEIGHBOURHOOD_H

#include "tick/edit/bearings.h"

typedef struct neighbourhood {
    uint32_t *sieve; /* Bits, by a hash of an id. */
    uint32_t sieve_mask;
    uint32_t count;
    bearing_place *places; /* In rising order. */
    uint32_t *ends; /* Bearing n has ends 2n and 2n + 1: a pushed body's index, or NO_INDEX. */
} neighbourhood;

/* It takes in the draft's upset bodies and by chance some others; or with `whole`, every body.
 * False if memory ran out. */
bool zoe__find_neighbourhood(const draft *d, bool whole, neighbourhood *found);

static inline uint32_t sieve_bit(const neighbourhood *near, zoe_body_id id) {
    return (uint32_t)(id * UINT64_C(0x9E3779B97F4A7C15) >> 32) & near->sieve_mask;
}

/* If so, every bearing of that body is listed. */
static inline bool takes_in(const neighbourhood *near, zoe_body_id id) {
    uint32_t bit = sieve_bit(near, id);
    return near->sieve[bit / 32] >> bit % 32 & 1;
}

#endif
