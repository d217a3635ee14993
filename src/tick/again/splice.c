#include "tick/again/splice.h"

#include "tick/again/weave.h"
#include "tick/publish/crowd_changes.h"
#include "world/changes.h"

/* These return false if memory ran out. */

static bool graft_record(zoe_world *world, const zoe_world *ended, const zoe_world *ran,
                         zoe_body_id id) {
    const resting_body *old = world_resting(ended, id);
    const resting_body *record = world_resting(ran, id);
    return records_equal(old, record) || ((!old || zoe__world_unrest(world, old)) &&
                                          (!record || zoe__world_adopt(world, record)));
}

static bool graft_vehicle(zoe_world *world, const zoe_world *ran, zoe_body_id id) {
    const vehicle *found = vehicle_in(ran->vehicles, id);
    return found ? zoe__world_put_vehicle(world, found) : zoe__world_drop_vehicle(world, id);
}

static bool set_half(zoe_world *world, const tree_leaf *half, bool present) {
    return !half || (((const overlap *)half)->major_is_sensor
                         ? zoe__world_set_overlap(world, half->major, half->minor, present)
                         : zoe__world_set_overlap(world, half->minor, half->major, present));
}

static bool graft_overlaps(zoe_world *world, const zoe_world *ended, const zoe_world *ran,
                           id_list dirty, zoe_body_id id) {
    unshared_walk walk;
    zoe__unshared_start(&walk, KEY_BOTH, zoe__tree_with_major(ended->overlaps, id),
                        zoe__tree_with_major(ran->overlaps, id));
    for (const tree_leaf *half; (half = unshared_leaf(&walk)); zoe__unshared_step(&walk)) {
        bool done = half->minor < id && has_id(dirty, half->minor);
        if (!done && !overlaps_equal(walk.leaves[0], walk.leaves[1]) &&
            !(set_half(world, walk.leaves[0], false) && set_half(world, walk.leaves[1], true)))
            return false;
    }
    return true;
}

static bool graft_joint(zoe_world *world, const joint_set *ran, zoe_joint_id id) {
    pool *owner = zoe__block_pool(world);
    joint_set *set = &world->joints;
    const joint_record *old = joint_record_of(set, id);
    const joint_record *record = joint_record_of(ran, id);
    if (!joint_records_equal(old, record) &&
        ((old && !zoe__joints_remove(owner, set, id)) ||
         (record && !zoe__joints_put(owner, set, id, &record->spec, extras_of(record)))))
        return false;
    const resting_joint *rested = resting_joint_of(set, id);
    const resting_joint *resting = resting_joint_of(ran, id);
    return rested == resting || ((!rested || zoe__joints_unrest(owner, set, rested)) &&
                                 (!resting || zoe__joints_rest(owner, set, id, &resting->state)));
}

static bool graft_trees(zoe_world *world, const zoe_world *ended, const zoe_world *ran,
                        const dirty_ids *dirty) {
    for (uint32_t k = 0; k < dirty->bodies.count; k++)
        if (!graft_record(world, ended, ran, dirty->bodies.ids[k]) ||
            !graft_vehicle(world, ran, dirty->bodies.ids[k]) ||
            !graft_overlaps(world, ended, ran, dirty->bodies, dirty->bodies.ids[k]))
            return false;
    for (uint32_t k = 0; k < dirty->joints.count; k++)
        if (!graft_joint(world, &ran->joints, dirty->joints.ids[k]))
            return false;
    return true;
}

static const traits *awake_traits(const zoe_world *world, zoe_body_id id, uint32_t *guess) {
    *guess = zoe__lower_bound(world->awake, world->awake_count, id, *guess);
    return *guess < world->awake_count && world->awake[*guess].id == id
               ? world->awake[*guess].traits
               : NULL;
}

/* The draft's world now has the set of traits of `ended`, which mostly stands. */
static void note_traits(const zoe_world *ended, id_list dirty, draft *d) {
    d->gained = d->lost = (few_traits){0};
    uint32_t guesses[2] = {0, 0};
    for (uint32_t k = 0; k < dirty.count; k++) {
        const traits *old = awake_traits(ended, dirty.ids[k], &guesses[0]);
        const traits *now = awake_traits(d->world, dirty.ids[k], &guesses[1]);
        if (old != now)
            zoe__draft_change_traits(d, old, now);
    }
}

void zoe__splice(const timelines *of, const dirty_ids *dirty, const zoe_world *ran) {
    draft *d = of->now;
    zoe_world *world = zoe__world_start(d->engine->pool, of->ended);
    draft_require(d, world && graft_trees(world, of->ended, ran, dirty) &&
                         zoe__inherit_sensor_notes(of->ended, dirty->bodies, world));
    if (!draft_failed(d) && dirty->joints.count > 0)
        zoe__weave_joints(d->engine, &ran->joints, dirty->joints, world);
    if (!draft_failed(d))
        zoe__weave_bodies(d->engine, of->ended, ran, dirty->bodies, world);
    if (draft_failed(d)) {
        zoe_world_release(world);
        return;
    }
    zoe__block_release(world->marks);
    world->marks = zoe__block_retain(d->world->marks);
    world->mark_count = d->world->mark_count;
    world->tick = d->world->tick;
    zoe_world_release(d->world);
    d->world = world;
    d->bodies = d->own = (body *)world->awake;
    d->count = world->awake_count;
    note_traits(of->ended, dirty->bodies, d);
    zoe__splice_news(of, dirty, ran);
}
