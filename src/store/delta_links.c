/* The overlaps and joints of a delta. Those that it does not list must still suit the bodies that
 * it does, so they are found from those bodies and checked again. */
#include "store/delta.h"

enum {
    LEAST_JOINT_BITS = LEAST_ID_BITS + 1
};

/* ---- Overlaps. Those that end come first, since a pair can swap which is the sensor. */

static void put_overlaps_only_in(delta_writer *to, uint32_t side) {
    bit_writer *bits = &to->packet.bits;
    tree_leaf last = {0};
    unshared_walk walk;
    zoe__unshared_start(&walk, KEY_BOTH, to->base->overlaps, to->world->overlaps);
    for (; unshared_leaf(&walk); zoe__unshared_step(&walk)) {
        const tree_leaf *leaf = walk.leaves[side];
        if (!leaf || !((const overlap *)leaf)->major_is_sensor ||
            overlaps_equal(walk.leaves[0], walk.leaves[1]))
            continue;
        put_flag(bits, true);
        zoe__put_patch(bits, &zoe__overlap_layout, leaf, &last);
        last = *leaf;
    }
    put_flag(bits, false);
}

void zoe__put_delta_overlaps(delta_writer *to) {
    put_overlaps_only_in(to, 0);
    put_overlaps_only_in(to, 1);
}

static zoe_status end_overlap(zoe_world *world, zoe_body_id sensor, zoe_body_id other) {
    const tree_leaf *leaf = zoe__tree_find(world->overlaps, KEY_BOTH, sensor, other);
    if (!leaf || !((const overlap *)leaf)->major_is_sensor)
        return zoe__blame("sensor", sensor, FAIL(ZOE_ERROR_ARGUMENT, "it has no such overlap"));
    return zoe__world_set_overlap(world, sensor, other, false) ? ZOE_OK : FAIL_MEMORY();
}

zoe_status zoe__get_delta_overlaps(delta_reader *from) {
    bit_reader *bits = &from->packet.bits;
    zoe_world *world = from->load.world;
    for (uint32_t side = 0; side < 2; side++) {
        for (tree_leaf pair = {0}; get_flag(bits);) {
            TRY(zoe__get_patch(bits, &zoe__overlap_layout, &pair));
            TRY(side == 0 ? end_overlap(world, pair.major, pair.minor)
                          : zoe__load_overlap(&from->load, pair.major, pair.minor));
        }
    }
    for (const listed_body *one = from->listed; one < from->listed + from->listed_count; one++)
        if (one->index == NO_INDEX && zoe__tree_with_major(world->overlaps, one->id))
            return zoe__blame("body", one->id,
                              FAIL(ZOE_ERROR_ARGUMENT, "it is gone, but an overlap is left"));
    return ZOE_OK;
}

/* ---- Joints */

static whole_joint guess_joint(const joint_record *old) {
    if (old)
        return whole_of(old);
    whole_joint whole = {0};
    zoe__reset_record(&zoe__joint_layout, &whole);
    return whole;
}

void zoe__put_delta_joints(delta_writer *to) {
    bit_writer *bits = &to->packet.bits;
    uint64_t least = 0;
    put_small(bits, to->joints.count);
    for (uint32_t i = 0; i < to->joints.count; i++) {
        const joint_sides *of = (const joint_sides *)to->joints.items + i;
        put_next_id(bits, of->id, &least);
        if (!put_flag(bits, of->records[1]))
            continue;
        put_flag(bits, of->resting[1]);
        if (put_flag(bits, !joint_records_equal(of->records[0], of->records[1]))) {
            const whole_joint guess = guess_joint(of->records[0]);
            const whole_joint whole = whole_of(of->records[1]);
            zoe__put_patch(bits, &zoe__joint_layout, &whole, &guess);
        }
        zoe__put_patch(bits, &zoe__joint_state_layout, of->states[1],
                       of->states[0] ? of->states[0] : &(joint_state){0});
    }
}

static zoe_status get_joint(delta_reader *from, const uint32_t *islands, zoe_joint_id id) {
    bit_reader *bits = &from->packet.bits;
    pool *owner = from->load.scratch.pool;
    joint_set *set = &from->load.world->joints;
    const joint_record *old = joint_record_of(&from->base->joints, id);
    if (!get_flag(bits)) {
        if (!old)
            return FAIL(ZOE_ERROR_ARGUMENT, "the base has none to remove");
        return zoe__joints_remove(owner, set, id) ? ZOE_OK : FAIL_MEMORY();
    }
    const bool asleep = get_flag(bits);
    const bool changed = get_flag(bits);
    whole_joint whole = guess_joint(old);
    joint_state state = old ? *zoe__joint_state(&from->base->joints, id) : (joint_state){0};
    if (changed)
        TRY(zoe__get_patch(bits, &zoe__joint_layout, &whole));
    TRY(zoe__get_patch(bits, &zoe__joint_state_layout, &state));
    const resting_joint *resting = resting_joint_of(set, id);
    if (old && changed ? !zoe__joints_remove(owner, set, id)
                       : resting && !zoe__joints_unrest(owner, set, resting))
        return FAIL_MEMORY();
    return zoe__load_joint(&from->load, islands, id, &whole, &state, asleep);
}

/* Carries over the base's awake joints from `*at` until `id`, and passes over that one. */
static void carry_awake(const joint_set *old, uint32_t *at, zoe_joint_id id, joint_set *set) {
    for (; *at < old->awake_count && old->awake[*at].id <= id; ++*at)
        if (old->awake[*at].id < id)
            ((joint *)set->awake)[set->awake_count++] = old->awake[*at];
}

/* Not so for a floor that stays a floor, however many joints it holds, or a body that stays awake.
 */
static bool may_upset_joints(const loader *load, const listed_body *one) {
    if (!one->old || one->index == NO_INDEX)
        return one->old;
    const bool pushed = load->bodies[one->index].traits->pushed;
    return pushed != one->old->traits->pushed ||
           (pushed && (one->record || load->next[one->index] != ZOE_NO_ID));
}

static zoe_status check_old_joints(const delta_reader *from, const uint32_t *islands) {
    const joint_set *set = &from->load.world->joints;
    for (const listed_body *one = from->listed; one < from->listed + from->listed_count; one++) {
        if (!may_upset_joints(&from->load, one))
            continue;
        tree_walk walk;
        walk_start(&walk, zoe__tree_with_major(set->ends, one->id));
        for (const tree_leaf *end; (end = walk_next(&walk, NULL));)
            TRY(zoe__blame("joint", end->minor,
                           zoe__check_ends(&from->load, islands,
                                           &joint_record_of(set, end->minor)->spec,
                                           resting_joint_of(set, end->minor))));
    }
    return ZOE_OK;
}

zoe_status zoe__get_delta_joints(delta_reader *from) {
    const joint_set *old = &from->base->joints;
    joint_set *set = &from->load.world->joints;
    const uint32_t count = get_small_count(&from->packet.bits, LEAST_JOINT_BITS);
    if (count == 0 && old->count == 0)
        return ZOE_OK;
    const uint32_t *islands = NULL;
    TRY(zoe__begin_joints(&from->load, (uint64_t)count + old->awake_count, &islands));
    uint32_t at = 0;
    uint64_t least = 0;
    for (uint32_t i = 0; i < count; i++) {
        zoe_joint_id id = 0;
        TRY(get_next_id(&from->packet.bits, &id, &least));
        carry_awake(old, &at, id, set);
        TRY(zoe__blame("joint", id, get_joint(from, islands, id)));
    }
    carry_awake(old, &at, ZOE_NO_ID, set);
    return check_old_joints(from, islands);
}
