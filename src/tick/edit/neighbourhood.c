#include "tick/edit/neighbourhood.h"

#include "base/sort.h"

enum {
    GRAIN = 1024,
    BITS_PER_UPSET = 64,
    MOST_BITS = 1 << 26
};

typedef struct search {
    const draft *draft;
    neighbourhood near;
    uint32_t *first; /* By holder: how many of its bearings are wanted, and then where they go. */
} search;

static bool make_sieve(const draft *d, bool whole, neighbourhood *near) {
    uint32_t bits = 32;
    while (!whole && bits < MOST_BITS && bits / BITS_PER_UPSET < d->upsets.count + 64)
        bits *= 2;
    near->sieve = ARENA_TAKE(&d->engine->scratch, uint32_t, bits / 32);
    near->sieve_mask = bits - 1;
    if (!near->sieve)
        return false;
    memset(near->sieve, whole ? 0xFF : 0, bits / 8);
    for (uint32_t i = 0; i < d->upsets.count; i++) {
        uint32_t bit = sieve_bit(near, ((const upset *)d->upsets.items)[i].id);
        near->sieve[bit / 32] |= 1U << bit % 32;
    }
    return true;
}

ALWAYS_INLINE bool is_wanted(const search *s, bearing_place at) {
    return takes_in(&s->near, bearing_id(s->draft, at, 1)) ||
           takes_in(&s->near, bearing_id(s->draft, at, 0));
}

static void count_wanted(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const search s = *(const search *)job;
    for (uint32_t holder = first; holder < end; holder++) {
        uint32_t count = 0;
        for (uint32_t item = bearings_held(s.draft, holder); item-- > 0;)
            count += is_wanted(&s, (bearing_place){holder, item});
        s.first[holder] = count;
    }
}

static uint32_t pushed_index(const draft *d, const body *b) {
    return b && b->traits->pushed ? (uint32_t)(b - d->bodies) : NO_INDEX;
}

static void list_wanted(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const search s = *(const search *)job;
    for (uint32_t holder = first; holder < end; holder++) {
        bearing_place at = {holder, 0};
        for (size_t next = s.first[holder]; next < s.first[holder + 1]; at.item++) {
            if (!is_wanted(&s, at))
                continue;
            const bearing of = zoe__bearing_at(s.draft, at);
            s.near.ends[2 * next] = pushed_index(s.draft, of.ends[0]);
            s.near.ends[2 * next + 1] = pushed_index(s.draft, of.ends[1]);
            s.near.places[next++] = at;
        }
    }
}

bool zoe__find_neighbourhood(const draft *d, bool whole, neighbourhood *found) {
    arena *scratch = &d->engine->scratch;
    uint32_t holders = holder_count(d);
    search s = {.draft = d, .first = ARENA_TAKE(scratch, uint32_t, holders + 1)};
    if (!s.first || !make_sieve(d, whole, &s.near))
        return false;
    zoe__pmap(&d->engine->team, holders, GRAIN, count_wanted, &s);

    uint64_t count = 0;
    for (uint32_t holder = 0; holder < holders; holder++) {
        uint32_t own = s.first[holder];
        s.first[holder] = (uint32_t)count;
        count += own;
    }
    draft_require(d, count < INT32_MAX);
    s.first[holders] = s.near.count = (uint32_t)count;
    s.near.places = ARENA_TAKE(scratch, bearing_place, s.near.count);
    s.near.ends = ARENA_TAKE(scratch, uint32_t, 2 * (size_t)s.near.count);
    if (draft_failed(d))
        return false;
    if (count > 0)
        zoe__pmap(&d->engine->team, holders, GRAIN, list_wanted, &s);
    *found = s.near;
    return true;
}
