/* The records of resting bodies, and their places in a world's trees. */
#include "world/resting.h"

#include "base/carver.h"
#include "base/hash.h"
#include "base/sort.h"
#include "world/tree_toggle.h"

#include <string.h>

enum {
    MORTON_BITS = 19,
    GRAIN = 512,
    AHEAD = 8 /* Records, when asking for memory. */
};

/* Spreads the low bits of a word out to every third place. */
static uint64_t spread_bits(uint64_t x) {
    x &= (1U << MORTON_BITS) - 1;
    x = (x | x << 32) & UINT64_C(0x001F00000000FFFF);
    x = (x | x << 16) & UINT64_C(0x001F0000FF0000FF);
    x = (x | x << 8) & UINT64_C(0x100F00F00F00F00F);
    x = (x | x << 4) & UINT64_C(0x10C30C30C30C30C3);
    return (x | x << 2) & UINT64_C(0x1249249249249249);
}

static uint64_t cell_bits(float low, float high, double cell) {
    return spread_bits((uint64_t)(int64_t)floor(((double)low + (double)high) / (2 * cell)));
}

/* Size first, so that a floor does not widen the branches of the pebbles on it; then a Morton
 * code in cells of that size. Codes that wrap round only make the tree looser. */
static uint64_t place_code(aabb bounds) {
    float size = v3_largest(v3_sub(bounds.max, bounds.min));
    uint64_t level = 0;
    double cell = 1.0 / 512;
    for (; 8 * cell < (double)size; level++)
        cell *= 8;
    return level << 3 * MORTON_BITS | cell_bits(bounds.min.x, bounds.max.x, cell) << 2 |
           cell_bits(bounds.min.z, bounds.max.z, cell) << 1 |
           cell_bits(bounds.min.y, bounds.max.y, cell);
}

static resting_kind kind_of(const body *b) {
    if (b->traits->sensor)
        return RESTING_SENSOR;
    return b->traits->pushed ? RESTING_SLEEPER : RESTING_SOLID;
}

static uint64_t record_hash(const resting_body *record) {
    return mix_bits(zoe__body_hash(&record->body) + mix_bits(~record->next));
}

static void release_record(const tree_leaf *leaf) {
    zoe__traits_release(resting_of(leaf)->body.traits);
}

static size_t record_size(const body *b) {
    return sizeof(resting_body) + b->contact_count * sizeof(contact) +
           b->particle_contact_count * sizeof(particle_contact);
}

/* The caller retains the traits for it. */
static void fill_record(resting_body *record, const body *b, zoe_body_id next) {
    size_t contact_bytes = b->contact_count * sizeof(contact);
    size_t touch_bytes = b->particle_contact_count * sizeof(particle_contact);
    aabb bounds = body_bounds(b, b->traits->margin);
    *record =
        (resting_body){{{bounds, LEAF_BIT}, place_code(bounds), b->id, release_record}, next, *b};
    char *tail = (char *)(record + 1);
    record->body.contacts = contact_bytes > 0 ? memcpy(tail, b->contacts, contact_bytes) : NULL;
    record->body.particle_contacts =
        touch_bytes > 0 ? memcpy(tail + contact_bytes, b->particle_contacts, touch_bytes) : NULL;
}

bool zoe__world_adopt(zoe_world *world, const resting_body *record) {
    pool *owner = zoe__block_pool(world);
    world->resting_count++;
    world->resting_fluids += record->body.traits->fluid;
    world->shared_hash += record_hash(record);
    return zoe__tree_insert(owner, &world->resting, KEY_MINOR, &record->leaf) &&
           zoe__tree_insert(owner, &world->places[kind_of(&record->body)], KEY_BOTH, &record->leaf);
}

bool zoe__world_rest(zoe_world *world, const body *b, zoe_body_id next) {
    resting_body *record = zoe__block_take(zoe__block_pool(world), record_size(b));
    if (!record)
        return false;
    fill_record(record, b, next);
    zoe__block_retain(b->traits);
    bool stored = zoe__world_adopt(world, record);
    zoe__tree_release(&record->leaf.node);
    return stored;
}

bool zoe__world_unrest(zoe_world *world, const resting_body *record) {
    pool *owner = zoe__block_pool(world);
    world->resting_count--;
    world->resting_fluids -= record->body.traits->fluid;
    world->shared_hash -= record_hash(record);
    return zoe__tree_remove(owner, &world->places[kind_of(&record->body)], &record->leaf) &&
           zoe__tree_remove(owner, &world->resting, &record->leaf);
}

/* ---- Many at once */

typedef struct batch {
    resters from; /* If the records are to be made. */
    carvers *blocks;
    leaf_list records;
    uint32_t *kinds;
    _Atomic uint64_t bytes, hash;
} batch;

static void measure_records(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    batch *all = job;
    uint64_t bytes = 0;
    for (uint32_t i = first; i < end; i++) {
        size_t size = record_size(&all->from.bodies[all->from.picks[i]]);
        bytes += size <= SMALL_LIMIT ? size : 0;
    }
    atomic_fetch_add_explicit(&all->bytes, bytes, memory_order_relaxed);
}

/* Notes the kinds of records, and sums their hashes. */
static void survey_records(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    batch *all = job;
    uint64_t hash = 0;
    for (uint32_t i = first; i < end; i++) {
        if (end - i > AHEAD)
            prefetch_bytes(all->records.items[i + AHEAD], 0,
                           sizeof(resting_body) + sizeof(contact));
        const resting_body *record = resting_of(all->records.items[i]);
        all->kinds[i] = kind_of(&record->body);
        hash += record_hash(record);
    }
    atomic_fetch_add_explicit(&all->hash, hash, memory_order_relaxed);
}

/* Traits are retained by the run, or the workers would fight over the count of a popular one. */
static void make_records(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    batch *all = job;
    const resters from = all->from;
    const traits *owed = from.bodies[from.picks[first]].traits;
    uint32_t debt = 0;
    uint64_t hash = 0;
    for (uint32_t i = first; i < end; i++) {
        const body *b = &from.bodies[from.picks[i]];
        resting_body *record = zoe__carve(all->blocks, worker, record_size(b));
        all->records.items[i] = record ? &record->leaf : NULL;
        if (!record)
            continue;
        prefetch_bytes(record, STREAM_AHEAD, record_size(b));
        prefetch_bytes(b, STREAM_AHEAD, sizeof *b);
        prefetch_bytes(b->contacts, STREAM_AHEAD, sizeof(contact));
        fill_record(record, b, from.bodies[from.next[i]].id);
        if (b->traits != owed) {
            zoe__block_retain_many(owed, debt);
            owed = b->traits;
            debt = 0;
        }
        debt++;
        all->kinds[i] = kind_of(b);
        hash += record_hash(record);
    }
    zoe__block_retain_many(owed, debt);
    atomic_fetch_add_explicit(&all->hash, hash, memory_order_relaxed);
}

static void release_records(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const batch *all = job;
    for (uint32_t i = first; i < end; i++) {
        if (end - i > AHEAD)
            prefetch_block(all->records.items[i + AHEAD]);
        if (all->records.items[i])
            zoe__tree_release(&all->records.items[i]->node);
    }
}

static uint32_t count_fluids(const batch *all) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->records.count; i++)
        count += all->kinds[i] == RESTING_SENSOR &&
                 resting_of(all->records.items[i])->body.traits->fluid;
    return count;
}

static bool toggle_records(zoe_engine *engine, zoe_world *world, const batch *all) {
    const leaf_list records = all->records;
    groups by_kind;
    bool done =
        zoe__group_by(engine, &engine->scratch, all->kinds, records.count, RESTING_KINDS, &by_kind);
    for (uint32_t kind = 0; done && kind < RESTING_KINDS; kind++) {
        uint32_t first = by_kind.start[kind];
        done = zoe__tree_toggle(
            engine, &world->places[kind], KEY_BOTH,
            (leaf_batch){records.items, by_kind.order + first, by_kind.start[kind + 1] - first});
    }
    return done && zoe__tree_toggle(engine, &world->resting, KEY_MINOR,
                                    (leaf_batch){records.items, NULL, records.count});
}

void zoe__world_rest_many(zoe_engine *engine, zoe_world *world, resters many) {
    arena *scratch = &engine->scratch;
    if (many.count < LEAST_BULK) {
        for (uint32_t i = 0; i < many.count && !scratch->failed; i++)
            scratch->failed =
                !zoe__world_rest(world, &many.bodies[many.picks[i]], many.bodies[many.next[i]].id);
        return;
    }
    batch all = {.from = many, .records.count = many.count};
    all.records.items = ARENA_TAKE(scratch, const tree_leaf *, many.count);
    all.kinds = ARENA_TAKE(scratch, uint32_t, many.count);
    zoe__pmap(&engine->team, many.count, 4 * GRAIN, measure_records, &all);
    all.blocks = zoe__carvers_open(engine, many.count, (size_t)all.bytes);
    if (!all.blocks)
        return;
    zoe__pmap(&engine->team, many.count, GRAIN, make_records, &all);
    world->resting_count += many.count;
    world->shared_hash += all.hash;
    if (!zoe__carvers_close(all.blocks) || !toggle_records(engine, world, &all))
        scratch->failed = true;
    else if (world->places[RESTING_SENSOR])
        world->resting_fluids += count_fluids(&all);
    zoe__pmap(&engine->team, many.count, 4 * GRAIN, release_records, &all);
}

void zoe__world_unrest_many(zoe_engine *engine, zoe_world *world, leaf_list records) {
    batch all = {.records = records,
                 .kinds = ARENA_TAKE(&engine->scratch, uint32_t, records.count)};
    if (!all.kinds)
        return;
    zoe__pmap(&engine->team, records.count, GRAIN, survey_records, &all);
    world->resting_count -= records.count;
    if (world->resting_fluids > 0)
        world->resting_fluids -= count_fluids(&all);
    world->shared_hash -= all.hash;
    if (!toggle_records(engine, world, &all))
        engine->scratch.failed = true;
}
