#include "tick/again/differences.h"

#include "world/changes.h"

typedef struct comparison {
    const draft *then, *now;
    bool *differs; /* By body of those awake now. */
    atomic_uint differing, matched;
} comparison;

static void compare_awake(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    comparison *c = job;
    const body *then = c->then->bodies;
    const body *now = c->now->bodies;
    const uint32_t count = c->then->count;
    uint32_t at = zoe__lower_bound(then, count, now[first].id, first);
    uint32_t differing = 0;
    uint32_t matched = 0;
    for (uint32_t i = first; i < end; i++) {
        while (at < count && then[at].id < now[i].id)
            at++;
        bool found = at < count && then[at].id == now[i].id;
        c->differs[i] = !found || !zoe__bodies_equal(&then[at], &now[i]);
        differing += c->differs[i];
        matched += found;
    }
    atomic_fetch_add_explicit(&c->differing, differing, memory_order_relaxed);
    atomic_fetch_add_explicit(&c->matched, matched, memory_order_relaxed);
}

static void add_awake_only_then(dirty_set *set) {
    const draft *then = set->of->then;
    const draft *now = set->of->now;
    for (uint32_t i = 0, at = 0; i < then->count && can_go_on(set); i++) {
        zoe_body_id id = then->bodies[i].id;
        while (at < now->count && now->bodies[at].id < id)
            at++;
        if (at == now->count || now->bodies[at].id != id)
            zoe__add_standing(set, id, NO_INDEX, IS_DIRTY);
    }
}

static void add_resting(dirty_set *set, const zoe_world *then, const zoe_world *now) {
    unshared_walk walk;
    zoe__unshared_start(&walk, KEY_MINOR, then->resting, now->resting);
    for (const tree_leaf *leaf; (leaf = unshared_leaf(&walk)) && can_spend(set, COST_OF_A_LEAF);
         zoe__unshared_step(&walk))
        if (!records_equal(resting_of(walk.leaves[0]), resting_of(walk.leaves[1])))
            make_dirty(set, leaf->minor);
}

static void add_vehicles(dirty_set *set, const zoe_world *then, const zoe_world *now) {
    unshared_walk walk;
    zoe__unshared_start(&walk, KEY_MINOR, then->vehicles, now->vehicles);
    for (const tree_leaf *leaf; (leaf = unshared_leaf(&walk)); zoe__unshared_step(&walk))
        if (!vehicles_equal(walk.leaves[0], walk.leaves[1]))
            make_dirty(set, leaf->minor);
}

/* One body of a pair is enough, and a sensor would bring in all else that it holds. */
static void add_sensed(dirty_set *set, const zoe_world *then, const zoe_world *now) {
    unshared_walk walk;
    zoe__unshared_start(&walk, KEY_BOTH, then->overlaps, now->overlaps);
    for (const tree_leaf *leaf; (leaf = unshared_leaf(&walk)) && can_spend(set, COST_OF_A_LEAF);
         zoe__unshared_step(&walk))
        if (!overlaps_equal(walk.leaves[0], walk.leaves[1]))
            make_dirty(set, ((const overlap *)leaf)->major_is_sensor ? leaf->minor : leaf->major);
}

/* A joint does nothing to a body that it cannot push, but some end must stand for it. */
static void add_ends(dirty_set *set, draft *d, const joint_record *record) {
    bool pushed[2];
    for (uint32_t side = 0; side < 2; side++)
        pushed[side] = zoe__draft_peek(d, record->spec.bodies[side])->traits->pushed;
    for (uint32_t side = 0; side < 2; side++)
        if (pushed[side] || !pushed[!side])
            make_dirty(set, record->spec.bodies[side]);
}

static void add_joined(dirty_set *set) {
    draft *drafts[] = {set->of->then, set->of->now};
    joint_changes walk;
    zoe__joint_changes_start(&walk, &drafts[0]->world->joints, &drafts[1]->world->joints);
    for (joint_sides found; can_go_on(set) && zoe__joint_changes_step(&walk, &found);) {
        if (found.resting[0] || found.resting[1])
            set->budget -= COST_OF_A_LEAF;
        if (zoe__joint_sides_equal(&found))
            continue;
        list_add(set->scratch, &set->joints, &found.id, sizeof found.id);
        for (uint32_t side = 0; side < 2; side++)
            if (found.records[side])
                add_ends(set, drafts[side], found.records[side]);
    }
}

bool zoe__find_differences(const workspace *work, dirty_set *set) {
    const draft *then = set->of->then;
    const draft *now = set->of->now;
    comparison c = {.then = then, .now = now, .differs = TAKE(work, bool, now->count)};
    if (work->scratch->failed)
        return false;
    zoe__pmap(work->team, now->count, LIGHT_GRAIN, compare_awake, &c);
    if (is_too_dirty(set, c.differing))
        return false;
    for (uint32_t i = 0; c.differing > 0 && i < now->count; i++)
        if (c.differs[i])
            zoe__add_standing(set, now->bodies[i].id, i, IS_DIRTY);
    if (c.matched < then->count)
        add_awake_only_then(set);
    add_resting(set, then->world, now->world);
    add_sensed(set, then->world, now->world);
    add_vehicles(set, then->world, now->world);
    add_joined(set);
    return can_go_on(set);
}
