/* A world's life, and finding its bodies. */
#include "world/world.h"

#include "base/engine.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "base/hash.h"

enum {
    FIRST_SETTINGS_SIZE = 88,
    CENSUS_SLOTS = 256,
    CENSUS_TRIES = 8
};

void zoe_settings_init(zoe_settings *settings, size_t size) {
    const zoe_settings defaults = ZOE_SETTINGS_INIT;
    zoe__init_desc(&defaults, sizeof defaults, settings, size);
}

zoe_status zoe__check_settings(zoe_settings *settings) {
    TRY(zoe__check_range("reserved", settings->reserved, 0, 0));
    settings->struct_size = sizeof *settings;
    settings->sleep = settings->sleep != 0;
    settings->planar = settings->planar != 0;
    settings->strict = settings->strict != 0;
    return zoe__check_fields(&zoe__settings_layout, settings);
}

zoe_status zoe__read_settings(const zoe_settings *given, zoe_settings *settings) {
    *settings = (zoe_settings)ZOE_SETTINGS_INIT;
    TRY(zoe__read_desc("zoe_settings", given, FIRST_SETTINGS_SIZE, settings, sizeof *settings));
    return zoe__check_settings(settings);
}

zoe_status zoe_world_settings(const zoe_world *world, zoe_settings *settings) {
    REQUIRE(world);
    return zoe__write_desc("zoe_settings", &world->settings, sizeof *settings, FIRST_SETTINGS_SIZE,
                           settings);
}

zoe_world *zoe__world_start(pool *owner, const zoe_world *parent) {
    zoe_world *world = zoe__block_take(owner, sizeof *world);
    if (!world)
        return NULL;
    *world = (zoe_world){.settings = ZOE_SETTINGS_INIT, .serial = zoe__pool_serial(owner)};
    if (!parent)
        return world;
    world->settings = parent->settings;
    world->tick = parent->tick;
    world->marks = zoe__block_retain(parent->marks);
    world->mark_count = parent->mark_count;
    world->resting = zoe__block_retain(parent->resting);
    world->overlaps = zoe__block_retain(parent->overlaps);
    world->joints = zoe__joints_share(&parent->joints);
    world->vehicles = zoe__block_retain(parent->vehicles);
    world->traits = zoe__block_retain(parent->traits);
    world->awake_statics = parent->awake_statics;
    world->any_soft = parent->any_soft;
    world->resting_count = parent->resting_count;
    world->resting_fluids = parent->resting_fluids;
    world->overlap_count = parent->overlap_count;
    world->shared_hash = parent->shared_hash;
    for (uint32_t kind = 0; kind < RESTING_KINDS; kind++)
        world->places[kind] = zoe__block_retain(parent->places[kind]);
    return world;
}

zoe_status zoe_world_create(zoe_engine *engine, const zoe_settings *settings, zoe_world **world) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(engine);
    REQUIRE(world);
    zoe_settings full = ZOE_SETTINGS_INIT;
    if (settings)
        TRY(zoe__read_settings(settings, &full));
    zoe_world *made = zoe__world_start(engine->pool, NULL);
    if (!made)
        return FAIL_MEMORY();
    made->settings = full;
    *world = made;
    return ZOE_OK;
}

zoe_world *zoe_world_retain(const zoe_world *world) {
    return zoe__block_retain(world);
}

void zoe__prefetch_world(const zoe_world *world) {
    const void *const blocks[] = {
        world->awake,       world->marks,        world->resting,
        world->traits,      world->contacts,     world->joints.records,
        world->joints.ends, world->joints.awake, world->places[RESTING_SOLID]};
    for (size_t k = 0; k < COUNT_OF(blocks); k++)
        if (blocks[k])
            prefetch_block(blocks[k]);
}

static void release_trait_set(const trait_set *set) {
    if (!set || !zoe__block_drop(set))
        return;
    for (uint32_t i = 0; i < set->count; i++)
        zoe__traits_release(set->items[i]);
    zoe__block_recycle(set);
}

void zoe_world_release(zoe_world *world) {
    if (!zoe__block_drop(world))
        return;
    zoe__block_release(world->awake);
    zoe__block_release(world->marks);
    zoe__block_release(world->events);
    zoe__block_release(world->contacts);
    zoe__block_release(world->particle_contacts);
    zoe__block_release(world->retaken_contacts);
    zoe__block_release(atomic_load_explicit(&world->query_index, memory_order_acquire));
    zoe__block_release(atomic_load_explicit(&world->contact_index, memory_order_acquire));
    release_trait_set(world->traits);
    zoe__tree_release(world->resting);
    zoe__tree_release(world->overlaps);
    zoe__block_release(world->sensor_notes);
    zoe__block_release(world->origin.ranges);
    zoe__tree_release(world->sensed);
    zoe__joints_release(&world->joints);
    zoe__tree_release(world->vehicles);
    for (uint32_t kind = 0; kind < RESTING_KINDS; kind++)
        zoe__tree_release(world->places[kind]);
    zoe__block_recycle(world);
}

/* Fills as much of `items` as has room, and returns the room needed. A small table catches most
 * repeats; one that gets past it only costs a spare reference. */
static uint32_t list_traits(zoe_world *world, const traits **items, size_t room) {
    const traits *seen[CENSUS_SLOTS + CENSUS_TRIES] = {0};
    uint32_t count = 0;
    world->awake_statics = 0;
    world->any_soft = false;
    for (uint32_t i = 0; i < world->awake_count; i++) {
        const traits *t = world->awake[i].traits;
        world->awake_statics += t->props.motion == ZOE_MOTION_STATIC;
        const traits **slot = &seen[t->hash % CENSUS_SLOTS];
        for (uint32_t tried = 1; tried < CENSUS_TRIES && *slot && *slot != t; tried++)
            slot++;
        if (*slot == t)
            continue;
        *slot = t;
        world->any_soft |= t->soft;
        if (count < room)
            items[count] = t;
        count++;
    }
    return count;
}

bool zoe__world_take_census(zoe_world *world) {
    trait_set *set = NULL;
    size_t room = 0;
    uint32_t count = world->traits ? world->traits->count + 1 : 16;
    do {
        zoe__block_release(set);
        set = zoe__buffer_take(zoe__block_pool(world), BUFFER_TRAITS,
                               sizeof *set + count * sizeof(traits *));
        if (!set)
            return false;
        room = (zoe__block_capacity(set) - sizeof *set) / sizeof(traits *);
        count = list_traits(world, set->items, room);
    } while (room < count);
    set->count = count;
    for (uint32_t i = 0; i < count; i++)
        zoe__block_retain(set->items[i]);
    release_trait_set(world->traits);
    world->traits = set;
    return true;
}

uint64_t zoe__world_counter(const zoe_world *world, uint32_t stream) {
    for (uint32_t i = 0; i < world->mark_count; i++)
        if (world->marks[i].stream == stream)
            return world->marks[i].counter;
    return 0;
}

bool zoe__world_note_id(zoe_world *world, uint64_t id) {
    stream_mark mark = {id / ZOE_FIRST_AUTOMATIC_ID - 1, id % ZOE_FIRST_AUTOMATIC_ID + 1};
    if (mark.stream > ZOE_MAX_STREAM)
        return true;
    uint32_t at = 0;
    while (at < world->mark_count && world->marks[at].stream < mark.stream)
        at++;
    uint32_t is_new = at == world->mark_count || world->marks[at].stream != mark.stream;
    if (!is_new && world->marks[at].counter >= mark.counter)
        return true;
    stream_mark *marks = (stream_mark *)world->marks;
    if (is_new || !zoe__block_is_sole(marks)) {
        marks = zoe__block_take(zoe__block_pool(world), (world->mark_count + is_new) * sizeof mark);
        if (!marks)
            return false;
        for (uint32_t i = 0; i < world->mark_count; i++)
            marks[i < at ? i : i + is_new] = world->marks[i];
        zoe__block_release(world->marks);
        world->marks = marks;
        world->mark_count += is_new;
    }
    marks[at] = mark;
    return true;
}

uint32_t zoe__lower_bound(const body *bodies, uint32_t count, zoe_body_id id, uint32_t guess) {
    for (uint32_t i = guess; i < count && i - guess < 2; i++)
        if (bodies[i].id == id)
            return i;
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (bodies[middle].id < id)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

const body *zoe__world_find(const zoe_world *world, zoe_body_id id, uint32_t *guess) {
    uint32_t at = zoe__lower_bound(world->awake, world->awake_count, id, guess ? *guess : 0);
    if (guess)
        *guess = at;
    if (at < world->awake_count && world->awake[at].id == id)
        return &world->awake[at];
    const resting_body *record = world_resting(world, id);
    return record ? &record->body : NULL;
}

void zoe__body_walk_start(body_walk *walk, const zoe_world *world) {
    walk->awake = world->awake;
    walk->awake_left = world->awake_count;
    walk_start(&walk->tree, world->resting);
    walk->resting = resting_of(walk_next(&walk->tree, NULL));
}

const body *zoe__body_walk_next(body_walk *walk, const resting_body **resting) {
    const resting_body *record = walk->resting;
    bool awake = walk->awake_left > 0 && (!record || walk->awake->id < record->body.id);
    if (resting)
        *resting = awake ? NULL : record;
    if (awake) {
        walk->awake_left--;
        return walk->awake++;
    }
    walk->resting = resting_of(walk_next(&walk->tree, NULL));
    return record ? &record->body : NULL;
}

/* Bodies' hashes are summed, so the resting ones are hashed once, when they come to rest. */
uint64_t zoe_world_hash(const zoe_world *world) {
    if (!world)
        return 0;
    uint64_t sums[] = {world->tick, world->shared_hash, zoe__joints_hash(&world->joints)};
    for (uint32_t i = 0; i < world->awake_count; i++)
        sums[2] += zoe__body_hash(&world->awake[i]);
    uint64_t hash = zoe__hash_bytes(sums, sizeof sums, 0);
    _Static_assert(sizeof(stream_mark) == 16, "streams are hashed as one run of bytes");
    if (world->mark_count > 0)
        hash = zoe__hash_bytes(world->marks, world->mark_count * sizeof *world->marks, hash);
    return hash_record(&zoe__settings_layout, &world->settings, hash);
}
