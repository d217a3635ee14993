#include "tick/again/weave.h"

#include "base/copy_plan.h"

/* Records that have their ids at one offset, in order. */
typedef struct by_id {
    const char *items;
    uint32_t count;
    size_t size, id_offset;
} by_id;

#define BY_ID(array, count, type) \
    ((by_id){(const char *)(array), count, sizeof(type), offsetof(type, id)})

static uint64_t id_at(by_id array, uint32_t at) {
    return *(const uint64_t *)(array.items + at * array.size + array.id_offset);
}

/* The first from `low` on whose id is `id` or more. */
static uint32_t place_of(by_id array, uint32_t low, uint64_t id) {
    if (low == array.count || id_at(array, low) >= id)
        return low;
    for (uint32_t high = array.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (id_at(array, middle) < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Its array is NULL if memory ran out. */
static copy_plan plan_weave(zoe_engine *engine, buffer_role role, by_id old, by_id ran,
                            id_list dirty) {
    copy_plan w = {.scratch = &engine->scratch, .size = old.size};
    uint32_t next = 0;
    for (uint32_t k = 0, at = 0; k < dirty.count; k++) {
        uint32_t stop = place_of(old, next, dirty.ids[k]);
        plan_copy(&w, old.items, next, stop);
        next = stop + (stop < old.count && id_at(old, stop) == dirty.ids[k]);
        at = place_of(ran, at, dirty.ids[k]);
        if (at < ran.count && id_at(ran, at) == dirty.ids[k]) {
            plan_copy(&w, ran.items, at, at + 1);
            at++;
        }
    }
    plan_copy(&w, old.items, next, old.count);
    uint64_t bytes = (uint64_t)w.count * w.size;
    if (!engine->scratch.failed && bytes <= SIZE_MAX / 2)
        w.out = zoe__buffer_take(engine->pool, role, (size_t)bytes);
    engine->scratch.failed |= !w.out;
    return w;
}

void zoe__weave_joints(zoe_engine *engine, const joint_set *ran, id_list dirty, zoe_world *world) {
    joint_set *set = &world->joints;
    const copy_plan w =
        plan_weave(engine, BUFFER_JOINTS, BY_ID(set->awake, set->awake_count, joint),
                   BY_ID(ran->awake, ran->awake_count, joint), dirty);
    if (!w.out)
        return;
    for (uint32_t k = 0; k < w.runs.count; k++)
        carry_out_run(&w, k);
    joint *joints = (joint *)w.out;
    zoe__block_release(set->awake);
    set->awake = joints;
    set->awake_count = w.count;
    for (uint32_t k = 0; k < ran->awake_count; k++) {
        zoe_joint_id id = ran->awake[k].id;
        joints[zoe__joint_lower_bound(set, id)].record = joint_record_of(set, id);
    }
}

/* ---- Bodies. Only the two main blocks of contacts are shared, and any others are copied. So
 * however often a tick is corrected, its world holds no chain of older ones. */

typedef struct shared_block {
    const void *start;
    size_t size;
} shared_block;

typedef struct body_weave {
    copy_plan weave;
    shared_block contacts, touches;
    size_t *loose; /* By run: the bytes of its bodies' contacts that must be copied. */
} body_weave;

static shared_block share_block(const void *block) {
    return (shared_block){zoe__block_retain(block), block ? zoe__block_capacity(block) : 0};
}

static size_t loose_bytes(const void *items, size_t bytes, shared_block block) {
    return (uintptr_t)items - (uintptr_t)block.start < block.size ? 0 : bytes;
}

static size_t loose_contacts(const body_weave *w, const body *b) {
    return loose_bytes(b->contacts, b->contact_count * sizeof(contact), w->contacts);
}

static size_t loose_touches(const body_weave *w, const body *b) {
    return loose_bytes(b->particle_contacts, b->particle_contact_count * sizeof(particle_contact),
                       w->touches);
}

static void copy_bodies(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const body_weave *w = job;
    for (uint32_t k = first; k < end; k++) {
        const body *bodies = carry_out_run(&w->weave, k);
        w->loose[k] = 0;
        for (const body *b = bodies; b < bodies + run_at(&w->weave, k)->count; b++)
            w->loose[k] += loose_contacts(w, b) + loose_touches(w, b);
    }
}

static void copy_loose_contacts(zoe_engine *engine, const body_weave *w, zoe_world *world) {
    size_t total = 0;
    for (uint32_t k = 0; k < w->weave.runs.count; k++)
        total += w->loose[k];
    if (total == 0)
        return;
    char *room = zoe__buffer_take(engine->pool, BUFFER_RETAKEN, total);
    world->retaken_contacts = room;
    engine->scratch.failed |= !room;
    for (uint32_t k = 0; room && k < w->weave.runs.count; k++)
        for (uint32_t i = 0; w->loose[k] > 0 && i < run_at(&w->weave, k)->count; i++) {
            body *b = (body *)w->weave.out + run_at(&w->weave, k)->to + i;
            b->contacts = moved_to(&room, b->contacts, loose_contacts(w, b));
            b->particle_contacts = moved_to(&room, b->particle_contacts, loose_touches(w, b));
        }
}

void zoe__weave_bodies(zoe_engine *engine, const zoe_world *ended, const zoe_world *ran,
                       id_list dirty, zoe_world *world) {
    body_weave w = {plan_weave(engine, BUFFER_BODIES, BY_ID(ended->awake, ended->awake_count, body),
                               BY_ID(ran ? ran->awake : NULL, ran ? ran->awake_count : 0, body),
                               dirty),
                    share_block(ended->contacts), share_block(ended->particle_contacts), NULL};
    world->contacts = w.contacts.start;
    world->particle_contacts = w.touches.start;
    world->contact_count = ended->contact_count;
    world->particle_contact_count = ended->particle_contact_count;
    w.loose = ARENA_TAKE(&engine->scratch, size_t, w.weave.runs.count);
    if (engine->scratch.failed) {
        zoe__block_release(w.weave.out);
        return;
    }
    world->awake = (const body *)w.weave.out;
    world->awake_count = w.weave.count;
    zoe__pmap(&engine->team, w.weave.runs.count, runs_for(&w.weave, LIGHT_GRAIN), copy_bodies, &w);
    copy_loose_contacts(engine, &w, world);
}
