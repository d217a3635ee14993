/* The shared part of a world: resting bodies and sensor overlaps. */
#include "base/hash.h"
#include "world/world.h"

#include <string.h>

enum {
    MORTON_BITS = 19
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

bool zoe__world_rest(zoe_world *world, const body *b, zoe_body_id next) {
    pool *owner = zoe__block_pool(world);
    size_t contact_bytes = b->contact_count * sizeof(contact);
    size_t touch_bytes = b->particle_contact_count * sizeof(particle_contact);
    resting_body *record = zoe__block_take(owner, sizeof *record + contact_bytes + touch_bytes);
    if (!record)
        return false;
    aabb bounds = body_bounds(b, b->traits->margin);
    *record =
        (resting_body){{{bounds, LEAF_BIT}, place_code(bounds), b->id, release_record}, next, *b};
    char *tail = (char *)(record + 1);
    record->body.contacts = contact_bytes > 0 ? memcpy(tail, b->contacts, contact_bytes) : NULL;
    record->body.particle_contacts =
        touch_bytes > 0 ? memcpy(tail + contact_bytes, b->particle_contacts, touch_bytes) : NULL;
    zoe__block_retain(b->traits);

    world->resting_count++;
    world->shared_hash += record_hash(record);
    bool stored = zoe__tree_insert(owner, &world->resting, KEY_MINOR, &record->leaf) &&
                  zoe__tree_insert(owner, &world->places[kind_of(b)], KEY_BOTH, &record->leaf);
    zoe__tree_release(&record->leaf.node);
    return stored;
}

bool zoe__world_unrest(zoe_world *world, const resting_body *record) {
    pool *owner = zoe__block_pool(world);
    world->resting_count--;
    world->shared_hash -= record_hash(record);
    return zoe__tree_remove(owner, &world->places[kind_of(&record->body)], &record->leaf) &&
           zoe__tree_remove(owner, &world->resting, &record->leaf);
}

static bool set_half(zoe_world *world, uint64_t major, uint64_t minor, bool major_is_sensor,
                     bool present) {
    pool *owner = zoe__block_pool(world);
    overlap half = {{.node.bit = LEAF_BIT, .major = major, .minor = minor}, major_is_sensor};
    if (!present)
        return zoe__tree_remove(owner, &world->overlaps, &half.leaf);
    overlap *stored = zoe__block_take(owner, sizeof *stored);
    if (!stored)
        return false;
    *stored = half;
    bool inserted = zoe__tree_insert(owner, &world->overlaps, KEY_BOTH, &stored->leaf);
    zoe__tree_release(&stored->leaf.node);
    return inserted;
}

bool zoe__world_set_overlap(zoe_world *world, zoe_body_id sensor, zoe_body_id other, bool present) {
    uint64_t hash =
        hash_record(&zoe__overlap_layout, &(tree_leaf){.major = sensor, .minor = other}, 0);
    world->shared_hash += present ? hash : -hash;
    world->overlap_count += present ? 1 : (size_t)-1;
    return set_half(world, sensor, other, true, present) &&
           set_half(world, other, sensor, false, present);
}
