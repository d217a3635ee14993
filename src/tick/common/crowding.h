/* How much one tick may find. Bodies at one point make work for every pair of them, so a tick is
 * refused before it takes memory for that. docs/limits.md states these. */
#ifndef ZOE_TICK_COMMON_CROWDING_H
#define ZOE_TICK_COMMON_CROWDING_H

#include <stdint.h>

enum {
    PAIR_ALLOWANCE = 1 << 23,    /* A pair takes about 20 bytes. */
    CONTACT_ALLOWANCE = 1 << 18, /* A contact takes up to 2 kB, and a sensor's overlap half that. */
    ALLOWANCE_PER_BODY = 64,
    CONTACTS_PER_PART = 2,
    PARTICLE_CONTACTS_PER_CONTACT = 4 /* They take as much memory. */
};

static inline uint64_t most_pairs(uint64_t bodies) {
    return PAIR_ALLOWANCE + ALLOWANCE_PER_BODY * bodies;
}

static inline uint64_t most_contacts(uint64_t bodies) {
    return CONTACT_ALLOWANCE + ALLOWANCE_PER_BODY * bodies;
}

#endif
