/* Waking resting bodies into a draft: a few one at a time, and many in parallel. */
#include "base/key_sort.h"
#include "world/draft_joints.h"
#include "world/resting.h"
#include "world/tree_toggle.h"

enum {
    GRAIN = 512,
    AHEAD = 8,          /* Records, when asking for memory. */
    LEAST_SHARED = 2048 /* So many repay waking the workers, however few bodies were awake. */
};

static body woken_copy(const resting_body *record) {
    body woken = record->body;
    woken.marks |= MARK_WOKEN;
    return woken;
}

typedef struct copying {
    const tree_leaf *const *records;
    body *out;
} copying;

static void copy_records(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const copying c = *(const copying *)job;
    for (uint32_t i = first; i < end; i++) {
        if (end - i > AHEAD)
            prefetch_bytes(c.records[i + AHEAD], 0, sizeof(resting_body));
        c.out[i] = woken_copy(resting_of(c.records[i]));
    }
}

static void wake_records(draft *d, leaf_list records) {
    body *room = records.count > 0 ? zoe__draft_extend(d, records.count) : NULL;
    if (!room)
        return;
    d->engine->team.solo &= records.count < LEAST_SHARED;
    zoe__pmap(&d->engine->team, records.count, GRAIN, copy_records,
              &(copying){records.items, room});
    draft_change_many_traits(d);
    zoe__world_unrest_many(d->engine, d->world, records);
    for (uint32_t i = 0; d->world->joints.resting && i < records.count; i++)
        if (room[i].traits->pushed)
            zoe__draft_wake_joints_of(d, room[i].id);
}

/* The place of an id among sorted ones, or `count` if it is not there. */
static uint32_t find_id(const sort_key *ids, uint32_t count, zoe_body_id id) {
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (ids[middle].major < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && ids[low].major == id ? low : count;
}

/* Lists a ring from `id` on, as far as one of `stops` or a body that has woken already. */
static void follow_ring(draft *d, zoe_body_id id, const sort_key *stops, uint32_t stop_count,
                        list *records) {
    while (!draft_failed(d) && find_id(stops, stop_count, id) == stop_count) {
        const resting_body *record = world_resting(d->world, id);
        if (!record)
            return;
        const tree_leaf *leaf = &record->leaf;
        list_add(&d->engine->scratch, records, (const void *)&leaf, sizeof(tree_leaf *));
        id = record->next;
    }
}

void zoe__draft_wake(draft *d, zoe_body_id id) {
    for (uint32_t count = 0; count < LEAST_BULK; count++) {
        const resting_body *record = draft_failed(d) ? NULL : world_resting(d->world, id);
        if (!record)
            return;
        const body woken = woken_copy(record);
        id = record->next;
        zoe__draft_add(d, &woken);
        draft_require(d, zoe__world_unrest(d->world, record));
        if (woken.traits->pushed)
            zoe__draft_wake_joints_of(d, woken.id);
    }
    list rest = {0};
    follow_ring(d, id, NULL, 0, &rest);
    wake_records(d, (leaf_list){rest.items, rest.count});
}

typedef struct seeding {
    const zoe_world *world;
    const sort_key *ids;
    uint32_t count;
    const tree_leaf **records; /* NULL for an id that repeats or is not resting. */
    bool *leads_on;            /* To a body that is not among the ids. */
} seeding;

static void find_seeds(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const seeding s = *(const seeding *)job;
    for (uint32_t i = first; i < end; i++) {
        zoe_body_id id = s.ids[i].major;
        const resting_body *record =
            i > 0 && s.ids[i - 1].major == id ? NULL : world_resting(s.world, id);
        s.records[i] = record ? &record->leaf : NULL;
        s.leads_on[i] =
            record && record->next != id && find_id(s.ids, s.count, record->next) == s.count;
    }
}

typedef struct id_source {
    id_fn id_at;
    const void *items;
} id_source;

static sort_key key_of_id(const void *job, uint32_t index) {
    const id_source *source = job;
    return (sort_key){.major = source->id_at(source->items, index)};
}

void zoe__draft_wake_each(draft *d, id_fn id_at, const void *items, uint32_t count) {
    if (count < LEAST_BULK) {
        for (uint32_t i = 0; i < count; i++)
            zoe__draft_wake(d, id_at(items, i));
        return;
    }
    arena *scratch = &d->engine->scratch;
    const arena mark = d->engine->passing;
    list records = {0};
    seeding s = {.world = d->world, .count = count};
    s.ids = zoe__sort_keys(d->engine, count, key_of_id, &(id_source){id_at, items});
    s.records = ARENA_TAKE(scratch, const tree_leaf *, count);
    s.leads_on = ARENA_TAKE(scratch, bool, count);
    list_reserve(scratch, &records, count, sizeof(tree_leaf *));
    if (draft_failed(d))
        return;
    zoe__pmap(&d->engine->team, count, GRAIN, find_seeds, &s);
    for (uint32_t i = 0; i < count; i++) {
        if (s.records[i])
            list_add(scratch, &records, (const void *)&s.records[i], sizeof(tree_leaf *));
        if (s.leads_on[i])
            follow_ring(d, resting_of(s.records[i])->next, s.ids, count, &records);
    }
    zoe__arena_rewind(&d->engine->passing, &mark);
    wake_records(d, (leaf_list){records.items, records.count});
}

static zoe_body_id id_of_leaf(const void *leaves, uint32_t index) {
    return ((const tree_leaf *const *)leaves)[index]->minor;
}

void zoe__draft_wake_where(draft *d, const tree_node *records, leaf_filter filter) {
    leaf_list found = zoe__tree_gather(d->engine, records, filter);
    zoe__draft_wake_each(d, id_of_leaf, (const void *)found.items, found.count);
}
