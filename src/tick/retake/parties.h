/* Parties: the islands that take a tick again together, because they meet within it. A party has a
 * budget of its own, so what it is granted depends on nothing that it cannot reach. */
#ifndef ZOE_TICK_RETAKE_PARTIES_H
#define ZOE_TICK_RETAKE_PARTIES_H

#include "tick/common/effort.h"
#include "tick/graph/islands.h"

typedef struct party {
    uint32_t leader; /* The party that it has joined, or itself. */
    uint32_t root;   /* Its lowest body. */
    uint64_t size, weight;
    effort wanted, granted;
    bool grown; /* It has taken in another since it was last granted anything. */
    bool due;   /* It is to take the tick in this round. */
} party;

typedef struct party_set {
    const step_laws *laws;
    const island_set *islands;
    arena *scratch;
    uint32_t *numbers; /* By island's root: 1 + its first party, or 0. */
    list all;          /* Of party. */
} party_set;

/* Running out of memory in any of these only marks the scratch as failed. Bodies are named by their
 * indices. */
party_set zoe__no_parties(const workspace *work, const step_laws *laws, const island_set *islands);

void zoe__ask_for_effort(party_set *parties, uint32_t index, effort wanted);

/* For two bodies that have already met in an inner tick. */
void zoe__bind_parties(party_set *parties, uint32_t a, uint32_t b);

/* The party of `member` takes in that of `reached`, unless they would then be too large. */
void zoe__take_in(party_set *parties, uint32_t member, uint32_t reached);

/* Starts a round. Returns a bit for each level of inner ticks at which some party is due. */
uint32_t zoe__grant_effort(party_set *parties);

/* Whether a body is in a party. Unlike party_of it writes nothing, so any worker may ask. */
static inline bool is_enlisted(const party_set *parties, uint32_t index) {
    return parties->numbers[island_of(parties->islands, index)] > 0;
}

/* NULL if it is in none. It lasts until the set is changed. */
static inline party *party_of(const party_set *parties, uint32_t index) {
    uint32_t number = parties->numbers[island_of(parties->islands, index)];
    if (number == 0)
        return NULL;
    party *all = parties->all.items;
    party *found = &all[number - 1];
    while (&all[found->leader] != found)
        found = &all[found->leader = all[found->leader].leader];
    return found;
}

#endif
