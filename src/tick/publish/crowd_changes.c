#include "tick/publish/crowd_changes.h"

#include "tick/publish/enclosure.h"

enum {
    /* Changed records are listed by one thread. Past this, looking at every body is as quick. */
    MOST_CHANGED = 8192
};

/* Bodies that overlap may have bounds that are apart by rounding, which is far less than this. */
#define SLACK 0.01F

struct sensor_note {
    zoe_body_id id;
    uint64_t traits; /* Their hash. */
    zoe_pose pose;
    aabb bounds; /* Every resting body that it overlaps or has just crossed meets these. */
};

typedef struct poses {
    placed_shape then, now;
} poses;

static bool stays_inside(const void *context, const tree_node *node) {
    const poses *sensor = context;
    if (node->bit != LEAF_BIT)
        return zoe__surely_encloses(&sensor->now, &node->bounds) &&
               zoe__surely_encloses(&sensor->then, &node->bounds);
    const placed_shape other = body_placed(&resting_of((const tree_leaf *)node)->body);
    return zoe__surely_overlap(&sensor->now, &other) && zoe__surely_overlap(&sensor->then, &other);
}

static const struct sensor_note *note_of(const zoe_world *before, const body *sensor) {
    for (uint32_t i = 0; i < before->sensor_note_count; i++) {
        const struct sensor_note *note = &before->sensor_notes[i];
        if (note->id == sensor->id)
            return note->traits == sensor->traits->hash && !(sensor->marks & MARK_FRESH) ? note
                                                                                         : NULL;
    }
    return NULL;
}

static bool list_new_records(const draft *d, list *records) {
    unshared_walk walk;
    zoe__unshared_start(&walk, KEY_MINOR, d->before->sensed, d->world->resting);
    for (uint32_t count = 0; unshared_leaf(&walk); count++, zoe__unshared_step(&walk)) {
        if (count == MOST_CHANGED)
            return false;
        const tree_leaf *leaf = walk.leaves[1];
        if (leaf)
            list_add(&d->engine->scratch, records, (const void *)&leaf, sizeof(tree_leaf *));
    }
    return true;
}

/* Among the first `count` of a list in id order. */
static bool is_listed(const list *records, uint32_t count, const tree_leaf *leaf) {
    const tree_leaf *const *items = records->items;
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (items[middle]->minor < leaf->minor)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && items[low] == leaf;
}

bool zoe__find_crowd_changes(const draft *d, const passage *sensor, leaf_list *changes) {
    const struct sensor_note *note = note_of(d->before, sensor->last);
    list records = {0};
    if (!note || !list_new_records(d, &records))
        return false;
    uint32_t fresh = records.count;
    const placed_shape now = body_placed(sensor->last);
    const poses both = {{now.shape, note->pose.position, note->pose.rotation}, now};
    const aabb near = aabb_union(note->bounds, zoe__passage_bounds(sensor));
    static const resting_kind sensed[] = {RESTING_SLEEPER, RESTING_SOLID};
    for (size_t k = 0; k < COUNT_OF(sensed); k++) {
        leaf_list rim = zoe__tree_gather(d->engine, d->world->places[sensed[k]],
                                         (leaf_filter){&near, stays_inside, &both});
        list_reserve(&d->engine->scratch, &records, rim.count, sizeof(tree_leaf *));
        for (uint32_t i = 0; i < rim.count; i++)
            if (!is_listed(&records, fresh, rim.items[i]))
                list_add(&d->engine->scratch, &records, (const void *)&rim.items[i],
                         sizeof(tree_leaf *));
    }
    *changes = (leaf_list){records.items, records.count};
    return true;
}

void zoe__note_crowded_sensors(draft *d, const tick_outcome *outcome, const uint32_t *sensors,
                               uint32_t count) {
    struct sensor_note *notes = zoe__block_take(d->engine->pool, count * sizeof *notes);
    draft_require(d, notes);
    if (!notes)
        return;
    for (uint32_t k = 0; k < count; k++) {
        const passage way = passage_at(outcome, sensors[k]);
        const body *b = way.last;
        float slack = SLACK * (1 + b->traits->shape->extent);
        notes[k] = (struct sensor_note){b->id,
                                        b->traits->hash,
                                        {b->position, b->rotation},
                                        aabb_grow(zoe__passage_bounds(&way), slack)};
    }
    d->world->sensor_notes = notes;
    d->world->sensor_note_count = count;
    d->world->sensed = zoe__block_retain(d->world->resting);
}

bool zoe__inherit_sensor_notes(const zoe_world *from, id_list changed, zoe_world *world) {
    if (from->sensor_note_count == 0)
        return true;
    pool *owner = zoe__block_pool(world);
    struct sensor_note *notes = zoe__block_take(owner, from->sensor_note_count * sizeof *notes);
    if (!notes)
        return false;
    world->sensor_notes = notes;
    for (uint32_t k = 0; k < from->sensor_note_count; k++)
        if (!has_id(changed, from->sensor_notes[k].id))
            notes[world->sensor_note_count++] = from->sensor_notes[k];
    world->sensed = zoe__block_retain(from->sensed);
    for (uint32_t k = 0; k < changed.count; k++) {
        const tree_leaf *seen = zoe__tree_find(from->sensed, KEY_MINOR, 0, changed.ids[k]);
        if (seen && !zoe__tree_remove(owner, &world->sensed, seen))
            return false;
    }
    return true;
}
