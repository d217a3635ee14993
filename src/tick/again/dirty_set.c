#include "tick/again/dirty_set.h"

#include "base/hash.h"

enum {
    LEAST_BUDGET = 160 /* About what any tick costs before its first body. */
};

/* A slot is empty while its standing is 0. */
struct other_body {
    zoe_body_id id;
    uint8_t standing;
};

dirty_set zoe__no_dirt(const workspace *work, const timelines *of) {
    const body_set now = zoe__bodies_of(of->now);
    return (dirty_set){.of = of,
                       .scratch = work->scratch,
                       .standings = zoe__take_zeroed(work, now.count, 1),
                       .budget = (int64_t)(work_of_set(&now) / 4 + LEAST_BUDGET)};
}

uint32_t zoe__index_now(const dirty_set *set, zoe_body_id id) {
    const draft *now = set->of->now;
    return index_of(&(body_set){.awake = now->bodies, .count = now->count}, id);
}

static struct other_body *other_slot(const dirty_set *set, zoe_body_id id) {
    for (uint32_t at = (uint32_t)mix_bits(id);; at++) {
        struct other_body *slot = &set->others[at & (set->other_room - 1)];
        if (slot->standing == 0 || slot->id == id)
            return slot;
    }
}

static bool make_room_for_other(dirty_set *set) {
    if (set->other_count < set->other_room / 2)
        return true;
    const dirty_set old = *set;
    uint32_t room = max_u(4 * old.other_room, 64);
    set->scratch->failed |= room <= old.other_room;
    struct other_body *slots = ARENA_TAKE(set->scratch, struct other_body, room);
    if (!slots)
        return false;
    set->others = memset(slots, 0, room * sizeof *slots);
    set->other_room = room;
    for (uint32_t i = 0; i < old.other_room; i++)
        if (old.others[i].standing != 0)
            *other_slot(set, old.others[i].id) = old.others[i];
    return true;
}

uint32_t zoe__standing(const dirty_set *set, zoe_body_id id, uint32_t index) {
    return index != NO_INDEX ? set->standings[index]
           : set->others     ? other_slot(set, id)->standing
                             : 0;
}

void zoe__add_standing(dirty_set *set, zoe_body_id id, uint32_t index, enum standing added) {
    uint32_t old = zoe__standing(set, id, index);
    if (old & added)
        return;
    if (index != NO_INDEX) {
        set->standings[index] |= (uint8_t)added;
        set->cast_size += added != WOKE_THEN && !(old & (IS_DIRTY | IS_BYSTANDER));
    } else if (make_room_for_other(set)) {
        set->other_count += old == 0;
        set->budget -= old == 0 ? COST_OF_A_GRAFT : 0;
        *other_slot(set, id) = (struct other_body){id, (uint8_t)(old | added)};
    }
    if (added == IS_DIRTY)
        list_add(set->scratch, &set->bodies, &id, sizeof id);
}

/* What rests through the tick in both timelines is left alone. If the new run wakes it, it is
 * made dirty then. */
static void take_in(dirty_set *set, zoe_body_id id) {
    uint32_t index = zoe__index_now(set, id);
    if (index != NO_INDEX)
        zoe__add_standing(set, id, index,
                          set->of->now->bodies[index].traits->pushed ? IS_DIRTY : IS_BYSTANDER);
    else if (zoe__standing(set, id, index) & WOKE_THEN)
        zoe__add_standing(set, id, index, IS_DIRTY);
}

static void follow_links_of(dirty_set *set, zoe_body_id id) {
    const zoe_world *now = set->of->now->world;
    tree_walk walk;
    walk_start(&walk, zoe__tree_with_major(now->joints.ends, id));
    for (const tree_leaf *end; (end = walk_next(&walk, NULL));) {
        if (resting_joint_of(&now->joints, end->minor) && !can_spend(set, COST_OF_A_LEAF))
            return;
        const zoe_body_id *ends = joint_record_of(&now->joints, end->minor)->spec.bodies;
        list_add(set->scratch, &set->joints, &end->minor, sizeof end->minor);
        take_in(set, ends[ends[0] == id]);
    }
    walk_start(&walk, zoe__tree_with_major(now->overlaps, id));
    for (const tree_leaf *half; (half = walk_next(&walk, NULL)) && can_spend(set, COST_OF_A_LEAF);)
        take_in(set, half->minor);
    if (zoe__standing(set, id, zoe__index_now(set, id)) & WOKE_THEN)
        take_in(set, world_resting(set->of->then->world, id)->next);
}

void zoe__follow_links(dirty_set *set) {
    while (set->followed < set->bodies.count && can_go_on(set))
        follow_links_of(set, ((const zoe_body_id *)set->bodies.items)[set->followed++]);
}

static bool has_resting_joint(dirty_set *set, const joint_set *joints, zoe_body_id id) {
    tree_walk walk;
    walk_start(&walk, zoe__tree_with_major(joints->ends, id));
    for (const tree_leaf *end; (end = walk_next(&walk, NULL)) && can_spend(set, COST_OF_A_LEAF);)
        if (resting_joint_of(joints, end->minor))
            return true;
    return false;
}

void zoe__add_anchors(dirty_set *set) {
    const draft *now = set->of->now;
    const joint_set *joints = &now->world->joints;
    for (uint32_t i = 0; joints->resting && i < now->count; i++)
        if (!now->bodies[i].traits->pushed && has_resting_joint(set, joints, now->bodies[i].id))
            zoe__add_standing(set, now->bodies[i].id, i, IS_BYSTANDER);
}

static bool is_lower(const void *a, const void *b) {
    return *(const uint64_t *)a < *(const uint64_t *)b;
}

static id_list sort_ids(arena *scratch, const list *given) {
    uint64_t *ids = ARENA_TAKE(scratch, uint64_t, 2 * (size_t)given->count);
    if (!ids || given->count == 0)
        return (id_list){0};
    memcpy(ids, given->items, given->count * sizeof *ids);
    zoe__sort(ids, ids + given->count, given->count, sizeof *ids, is_lower);
    uint32_t count = 1;
    for (uint32_t i = 1; i < given->count; i++)
        if (ids[i] != ids[count - 1])
            ids[count++] = ids[i];
    return (id_list){ids, count};
}

dirty_ids zoe__sort_dirt(const dirty_set *set) {
    return (dirty_ids){sort_ids(set->scratch, &set->bodies), sort_ids(set->scratch, &set->joints)};
}
