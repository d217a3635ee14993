#include "tick/retake/parties.h"

#include "tick/common/constants.h"
#include "tick/common/effort_constants.h"
#include "tick/graph/effort.h"

party_set zoe__no_parties(const workspace *work, const step_laws *laws, const island_set *islands) {
    return (party_set){laws,
                       islands,
                       work->scratch,
                       zoe__take_zeroed(work, islands->body_count, sizeof(uint32_t)),
                       {0}};
}

/* Gives a body's island a party if it has none. */
static bool enlist(party_set *parties, uint32_t index) {
    uint32_t root = island_of(parties->islands, index);
    if (parties->numbers[root] > 0)
        return true;
    party *added = list_extend(parties->scratch, &parties->all, 1, sizeof *added);
    if (!added)
        return false;
    uint64_t weight = weight_of(parties->islands, root);
    /* A shorter step has fewer contacts that do not touch. */
    uint64_t packed = (uint64_t)PACKED_WEIGHT * RIGID_WEIGHT * size_of(parties->islands, root);
    if (weight > LARGE_WEIGHT && packed < weight)
        weight = packed;
    *added = (party){.leader = parties->all.count - 1,
                     .root = root,
                     .size = max_u(size_of(parties->islands, root), 1),
                     .weight = weight > 0 ? weight : RIGID_WEIGHT};
    parties->numbers[root] = parties->all.count;
    return true;
}

void zoe__ask_for_effort(party_set *parties, uint32_t index, effort wanted) {
    if (!enlist(parties, index))
        return;
    party *own = party_of(parties, index);
    own->wanted = greater_effort(own->wanted, wanted);
}

static void join(party *a, party *b) {
    party *leader = a->root < b->root ? a : b;
    party *other = leader == a ? b : a;
    other->leader = leader->leader;
    leader->size += other->size;
    leader->weight += other->weight;
    leader->wanted = greater_effort(a->wanted, b->wanted);
    leader->granted = greater_effort(a->granted, b->granted);
    leader->grown |= other->grown;
    leader->due |= other->due;
}

void zoe__bind_parties(party_set *parties, uint32_t a, uint32_t b) {
    if (party_of(parties, a) != party_of(parties, b))
        join(party_of(parties, a), party_of(parties, b));
}

static uint8_t affordable_level(const party_set *parties, uint64_t size, uint64_t weight,
                                uint32_t level) {
    while (level > 0 && !can_afford(parties->laws, size, weight, 1U << level))
        level--;
    return (uint8_t)level;
}

void zoe__take_in(party_set *parties, uint32_t member, uint32_t reached) {
    if (!enlist(parties, reached))
        return;
    party *a = party_of(parties, member);
    party *b = party_of(parties, reached);
    uint32_t least = min_u(max_u(a->granted.total, b->granted.total), LEAST_JOINED_LEVEL);
    if (a == b ||
        affordable_level(parties, a->size + b->size, a->weight + b->weight, least) < least)
        return;
    a->grown = true;
    join(a, b);
}

uint32_t zoe__grant_effort(party_set *parties) {
    party *all = parties->all.items;
    uint32_t levels = 0;
    for (uint32_t k = 0; k < parties->all.count; k++) {
        party *p = &all[k];
        if (p->leader != k)
            continue;
        effort grant = {affordable_level(parties, p->size, p->weight, p->wanted.inner),
                        affordable_level(parties, p->size, p->weight, p->wanted.total)};
        grant.total = (uint8_t)min_u(grant.total, grant.inner + EFFORT_LEVELS - 1U);
        /* Its island's own level may be as much as the budget has. */
        uint32_t had = max_u(p->granted.total, effort_level(parties->islands, p->root));
        p->due = p->grown || grant.inner > p->granted.inner || grant.total > had;
        p->grown = false;
        if (p->due) {
            p->granted = grant;
            levels |= 1U << grant.inner;
        }
    }
    return levels;
}
