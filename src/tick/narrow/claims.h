/* Which of a pair's old contacts each new manifold takes its impulses from.
 *
 * A pair's manifolds come in nearly the same order in every tick. So the search starts after the
 * latest match and stops at a sure one, and it looks only in a window that moves along with the new
 * manifolds. However many a pair has, that takes fixed room, and time in proportion to them. */
#ifndef ZOE_TICK_NARROW_CLAIMS_H
#define ZOE_TICK_NARROW_CLAIMS_H

#include "tick/common/constants.h"
#include "world/body.h"

enum {
    CLAIM_WINDOW = 1024
};

typedef struct claims {
    uint32_t first; /* Of the window. */
    uint32_t next;  /* After the latest match. */
    uint32_t asked;
    uint32_t touching; /* Old contacts that touched, and have not been claimed. */
    uint64_t *taken;   /* A ring of CLAIM_WINDOW bits. */
} claims;

ALWAYS_INLINE claims open_claims(const contact *old, uint32_t count, uint64_t *ring) {
    claims c = {.taken = ring};
    for (uint32_t i = 0; i < count; i++) {
        c.touching += (old[i].flags & CONTACT_TOUCHING) != 0;
        ring[i % CLAIM_WINDOW / 64] = 0;
    }
    return c;
}

/* The same parts; or, since the triangle or part that names a patch can change, a like normal. */
ALWAYS_INLINE float likeness(const contact *old, quad normal, uint32_t part,
                             uint32_t partner_part) {
    float facing = quad_dot(LOAD_VECTOR(old, normal), normal);
    if (old->part == part && old->partner_part == partner_part)
        return facing + LIKE_NORMAL;
    bool shares_part = old->part == part || old->partner_part == partner_part;
    return facing + (shares_part && facing > LIKE_NORMAL ? 1 - LIKE_NORMAL : 0);
}

/* The likest that is not yet taken, or NULL. */
ALWAYS_INLINE const contact *claim_old(claims *c, const contact *old, uint32_t count, quad normal,
                                       uint32_t part, uint32_t partner_part) {
    if (c->asked++ > c->first + CLAIM_WINDOW / 2 && c->first + CLAIM_WINDOW < count) {
        c->taken[c->first % CLAIM_WINDOW / 64] = 0;
        c->first += 64;
    }
    uint32_t end = min_u(c->first + CLAIM_WINDOW, count);
    uint32_t best = count;
    float most = LIKE_NORMAL;
    uint32_t i = max_u(c->next, c->first);
    for (uint32_t left = end - c->first; left > 0 && most < SAME_NORMAL + LIKE_NORMAL;
         left--, i++) {
        i = i < end ? i : c->first;
        if (c->taken[i % CLAIM_WINDOW / 64] >> i % 64 & 1)
            continue;
        float score = likeness(&old[i], normal, part, partner_part);
        best = score > most ? i : best;
        most = max_f(score, most);
    }
    if (best == count)
        return NULL;
    c->taken[best % CLAIM_WINDOW / 64] |= UINT64_C(1) << best % 64;
    c->touching -= (old[best].flags & CONTACT_TOUCHING) != 0;
    c->next = best + 1;
    return &old[best];
}

#endif
