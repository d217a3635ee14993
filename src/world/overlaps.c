/* The tree of what sensors overlap. */
#include "world/overlaps.h"

#include "base/carver.h"
#include "world/tree_toggle.h"

enum {
    GRAIN = 1024
};

static uint64_t overlap_hash(zoe_body_id sensor, zoe_body_id other) {
    return hash_record(&zoe__overlap_layout, &(tree_leaf){.major = sensor, .minor = other}, 0);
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
    uint64_t hash = overlap_hash(sensor, other);
    world->shared_hash += present ? hash : -hash;
    world->overlap_count += present ? 1 : (size_t)-1;
    return set_half(world, sensor, other, true, present) &&
           set_half(world, other, sensor, false, present);
}

/* ---- Many at once */

typedef struct batch {
    const zoe_event *events;
    const uint32_t *picks;
    overlap *keys;   /* Two for each, if they are leaving... */
    carvers *blocks; /* ...or else what their leaves are made of. */
    const tree_leaf **halves;
    _Atomic uint64_t hash;
} batch;

static void make_halves(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    batch *all = job;
    uint64_t hash = 0;
    for (uint32_t i = first; i < end; i++) {
        const zoe_event *event = &all->events[all->picks[i]];
        const zoe_body_id ids[2] = {event->a, event->b};
        hash += overlap_hash(ids[0], ids[1]);
        for (size_t side = 0; side < 2; side++) {
            size_t at = 2 * (size_t)i + side;
            overlap *half =
                all->blocks ? zoe__carve(all->blocks, worker, sizeof *half) : &all->keys[at];
            all->halves[at] = half ? &half->leaf : NULL;
            if (half)
                *half = (overlap){
                    {.node.bit = LEAF_BIT, .major = ids[side], .minor = ids[1 - side]}, side == 0};
        }
    }
    atomic_fetch_add_explicit(&all->hash, hash, memory_order_relaxed);
}

static void release_halves(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const batch *all = job;
    for (uint32_t i = first; i < end; i++)
        if (all->halves[i])
            zoe__tree_release(&all->halves[i]->node);
}

static bool set_many(zoe_engine *engine, zoe_world *world, batch *all, uint32_t count,
                     bool present) {
    uint32_t halves = 2 * count;
    all->halves = ARENA_TAKE(&engine->scratch, const tree_leaf *, halves);
    if (present)
        all->blocks = zoe__carvers_open(engine, halves, halves * sizeof(overlap));
    else
        all->keys = ARENA_TAKE(&engine->scratch, overlap, halves);
    if (!all->blocks && !all->keys)
        return false;
    zoe__pmap(&engine->team, count, GRAIN, make_halves, all);
    uint64_t hash = all->hash;
    world->shared_hash += present ? hash : -hash;
    world->overlap_count += present ? count : -(size_t)count;
    bool done = (!present || zoe__carvers_close(all->blocks)) &&
                zoe__tree_toggle(engine, &world->overlaps, KEY_BOTH,
                                 (leaf_batch){all->halves, NULL, halves});
    if (present)
        zoe__pmap(&engine->team, halves, 2 * GRAIN, release_halves, all);
    return done;
}

void zoe__world_update_overlaps(zoe_engine *engine, zoe_world *world, const zoe_event *events,
                                uint32_t count) {
    uint32_t *picks = ARENA_TAKE(&engine->scratch, uint32_t, count);
    bool done = picks != NULL;
    for (uint32_t kind = ZOE_EVENT_SENSOR_LEAVE; done && kind <= ZOE_EVENT_SENSOR_ENTER; kind++) {
        bool present = kind == ZOE_EVENT_SENSOR_ENTER;
        uint32_t picked = 0;
        for (uint32_t i = 0; i < count; i++)
            if (events[i].kind == kind)
                picks[picked++] = i;
        if (picked >= LEAST_BULK)
            done = set_many(engine, world, &(batch){.events = events, .picks = picks}, picked,
                            present);
        for (uint32_t i = 0; done && picked < LEAST_BULK && i < picked; i++)
            done = zoe__world_set_overlap(world, events[picks[i]].a, events[picks[i]].b, present);
    }
    engine->scratch.failed |= !done;
}
