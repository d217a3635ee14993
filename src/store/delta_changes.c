/* Which bodies and joints a delta lists. */
#include "store/delta.h"

typedef struct islanders {
    delta_writer *to;
    uint32_t differing; /* The first so many of its bodies, which are in order. */
    catalog added;      /* The ids of the others. */
} islanders;

static bool differs(const islanders *all, zoe_body_id id) {
    const body_sides *bodies = all->to->bodies.items;
    uint32_t low = 0;
    for (uint32_t high = all->differing; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (bodies[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < all->differing && bodies[low].id == id;
}

/* Lists a ring from `id` on, as far as a body that is listed. Those that it passes are equal in the
 * two worlds, and so lead the same way round the base's ring. */
static void add_islanders(islanders *all, zoe_body_id id) {
    delta_writer *to = all->to;
    while (!to->scratch.failed && !differs(all, id) && !catalog_find(&all->added, id)) {
        const resting_body *record = world_resting(to->world, id);
        const body_sides same = {id, {&record->body, &record->body}, {record, record}};
        list_add(&to->scratch, &to->bodies, &same, sizeof same);
        to->scratch.failed |= !zoe__catalog_add(&all->added, id, NULL);
        id = record->next;
    }
}

static bool lower_id(const void *a, const void *b) {
    return ((const body_sides *)a)->id < ((const body_sides *)b)->id;
}

static void complete_islands(delta_writer *to) {
    islanders all = {to, to->bodies.count, {.pool = to->scratch.pool}};
    for (uint32_t i = 0; i < all.differing; i++) {
        const resting_body *record = ((const body_sides *)to->bodies.items)[i].records[1];
        if (record)
            add_islanders(&all, record->next);
    }
    for (uint32_t i = 0; i < to->joints.count; i++) {
        const joint_sides *of = (const joint_sides *)to->joints.items + i;
        for (uint32_t side = 0; side < 2 && of->resting[1]; side++) {
            const resting_body *end = world_resting(to->world, of->records[1]->spec.bodies[side]);
            if (end && end->body.traits->pushed)
                add_islanders(&all, end->body.id);
        }
    }
    body_sides *spare =
        all.added.count > 0 ? ARENA_TAKE(&to->scratch, body_sides, to->bodies.count) : NULL;
    if (spare)
        zoe__sort(to->bodies.items, spare, to->bodies.count, sizeof *spare, lower_id);
    zoe__tree_release(all.added.root);
}

void zoe__list_changes(delta_writer *to) {
    body_changes bodies;
    zoe__body_changes_start(&bodies, to->base, to->world);
    for (body_sides of; zoe__body_changes_next(&bodies, &of);)
        if (!body_sides_equal(&of))
            list_add(&to->scratch, &to->bodies, &of, sizeof of);
    joint_changes joints;
    zoe__joint_changes_start(&joints, &to->base->joints, &to->world->joints);
    for (joint_sides of; zoe__joint_changes_next(&joints, &of);)
        list_add(&to->scratch, &to->joints, &of, sizeof of);
    complete_islands(to);
}
