#include "world/contact_index.h"

#include "base/hash.h"

#include <string.h>

enum {
    LEAST_INDEXED = 32,
    SCANS_BEFORE_INDEX = 3
};

/* A pool block. */
struct contact_index {
    uint32_t link_count, slot_mask;
    uint32_t *slots; /* A hash table from a partner to 1 + the index of its first link. */
    owner_link links[];
};

static uint32_t *slot_of(const contact_index *index, zoe_body_id partner) {
    for (uint32_t at = (uint32_t)mix_bits(partner);; at++) {
        uint32_t *slot = &index->slots[at & index->slot_mask];
        if (*slot == 0 || index->links[*slot - 1].partner == partner)
            return slot;
    }
}

static void add_link(contact_index *index, zoe_body_id partner, uint32_t owner) {
    uint32_t *slot = slot_of(index, partner);
    if (*slot > 0 && index->links[*slot - 1].owner == owner)
        return;
    uint32_t at = index->link_count++;
    index->links[at] = (owner_link){partner, owner, *slot > 0 ? at + 1 - *slot : 0};
    *slot = at + 1;
}

static contact_index *take_index(const zoe_world *world) {
    uint64_t links = 0;
    for (uint32_t i = 0; i < world->awake_count; i++)
        links += (uint64_t)world->awake[i].contact_count + world->awake[i].particle_contact_count;
    uint64_t slots = 1;
    while (slots < links + links / 2 + 1)
        slots *= 2;
    uint64_t size = sizeof(contact_index) + links * sizeof(owner_link) + slots * sizeof(uint32_t);
    contact_index *index =
        slots > UINT32_MAX || size > SIZE_MAX / 2
            ? NULL
            : zoe__buffer_take(zoe__block_pool(world), BUFFER_CONTACT_INDEX, (size_t)size);
    if (!index)
        return NULL;
    index->link_count = 0;
    index->slot_mask = (uint32_t)(slots - 1);
    index->slots = memset(index->links + links, 0, (size_t)slots * sizeof(uint32_t));
    return index;
}

static contact_index *build_index(const zoe_world *world) {
    contact_index *index = take_index(world);
    for (uint32_t i = world->awake_count; index && i-- > 0;) {
        const body *b = &world->awake[i];
        for (uint32_t k = 0; k < b->contact_count; k++)
            if (b->contacts[k].flags & CONTACT_TOUCHING)
                add_link(index, b->contacts[k].partner, i);
        for (uint32_t k = 0; k < b->particle_contact_count; k++)
            if (b->particle_contacts[k].impulse > 0)
                add_link(index, b->particle_contacts[k].partner, i);
    }
    return index;
}

const contact_index *zoe__contact_index(const zoe_world *world) {
    if (world->awake_count < LEAST_INDEXED)
        return NULL;
    zoe_world *cache = (zoe_world *)world;
    void *published = atomic_load_explicit(&cache->contact_index, memory_order_acquire);
    if (published || atomic_fetch_add_explicit(&cache->contact_scans, 1, memory_order_relaxed) <
                         SCANS_BEFORE_INDEX)
        return published;
    contact_index *built = build_index(world);
    if (atomic_compare_exchange_strong_explicit(&cache->contact_index, &published, built,
                                                memory_order_acq_rel, memory_order_acquire))
        return built;
    zoe__block_release(built);
    return published;
}

const owner_link *zoe__first_owner(const contact_index *index, zoe_body_id partner) {
    uint32_t slot = *slot_of(index, partner);
    return slot > 0 ? &index->links[slot - 1] : NULL;
}
