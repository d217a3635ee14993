#include "tick/again/splice.h"

#include "world/changes.h"

/* ---- What is in trees. These return false if memory ran out. */

static bool graft_record(zoe_world *world, const zoe_world *ended, const zoe_world *ran,
                         zoe_body_id id) {
    const resting_body *old = world_resting(ended, id);
    const resting_body *record = world_resting(ran, id);
    return records_equal(old, record) || ((!old || zoe__world_unrest(world, old)) &&
                                          (!record || zoe__world_adopt(world, record)));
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
         (record && !zoe__joints_put(owner, set, id, &record->spec))))
        return false;
    const resting_joint *rested = resting_joint_of(set, id);
    const resting_joint *resting = resting_joint_of(ran, id);
    return rested == resting || ((!rested || zoe__joints_unrest(owner, set, rested)) &&
                                 (!resting || zoe__joints_rest(owner, set, id, &resting->state)));
}

/* ---- What is in arrays */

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

static uint32_t copy_run(char *out, uint32_t count, by_id from, uint32_t first, uint32_t end) {
    if (first < end)
        memcpy(out + count * from.size, from.items + first * from.size, (end - first) * from.size);
    return count + end - first;
}

/* The clean items of `old` and the dirty ones of `ran`. Returns how many. */
static uint32_t weave(by_id old, by_id ran, id_list dirty, void *out) {
    uint32_t count = 0;
    uint32_t next = 0;
    for (uint32_t k = 0, at = 0; k < dirty.count; k++) {
        uint32_t stop = place_of(old, next, dirty.ids[k]);
        count = copy_run(out, count, old, next, stop);
        next = stop + (stop < old.count && id_at(old, stop) == dirty.ids[k]);
        at = place_of(ran, at, dirty.ids[k]);
        if (at < ran.count && id_at(ran, at) == dirty.ids[k]) {
            count = copy_run(out, count, ran, at, at + 1);
            at++;
        }
    }
    return copy_run(out, count, old, next, old.count);
}

static void *take_room(zoe_world *world, buffer_role role, by_id old, by_id ran) {
    uint64_t bytes = ((uint64_t)old.count + ran.count) * old.size;
    return bytes > SIZE_MAX / 2 ? NULL
                                : zoe__buffer_take(zoe__block_pool(world), role, (size_t)bytes);
}

static bool weave_joints(zoe_world *world, const joint_set *ran, id_list dirty) {
    joint_set *set = &world->joints;
    const by_id old = BY_ID(set->awake, set->awake_count, joint);
    const by_id fresh = BY_ID(ran->awake, ran->awake_count, joint);
    joint *joints = take_room(world, BUFFER_JOINTS, old, fresh);
    if (!joints)
        return false;
    set->awake_count = weave(old, fresh, dirty, joints);
    zoe__block_release(set->awake);
    set->awake = joints;
    for (uint32_t k = 0; k < ran->awake_count; k++) {
        zoe_joint_id id = ran->awake[k].id;
        joints[zoe__joint_lower_bound(set, id)].record = joint_record_of(set, id);
    }
    return true;
}

/* The bytes of a body's contacts of one kind, if they are not in the block that is shared. */
static size_t stray_bytes(const void *items, size_t bytes, const void *block, size_t capacity) {
    return (uintptr_t)items - (uintptr_t)block < capacity ? 0 : bytes;
}

static const void *moved_to(char **room, const void *items, size_t bytes) {
    if (bytes == 0)
        return items;
    *room += bytes;
    return memcpy(*room - bytes, items, bytes);
}

static size_t capacity_of(const void *block) {
    return block ? zoe__block_capacity(block) : 0;
}

/* Only the two main blocks are shared, so however often a tick is corrected, its world holds no
 * chain of older ones. */
static bool keep_contacts(zoe_world *world, const zoe_world *ended, body *bodies) {
    const void *shared = world->contacts = zoe__block_retain(ended->contacts);
    const void *touches = world->particle_contacts = zoe__block_retain(ended->particle_contacts);
    const size_t sizes[] = {capacity_of(shared), capacity_of(touches)};
    world->contact_count = ended->contact_count;
    world->particle_contact_count = ended->particle_contact_count;
    char *room = NULL;
    for (uint32_t pass = 0; pass < 2; pass++) {
        size_t total = 0;
        for (body *b = bodies; b < bodies + world->awake_count; b++) {
            size_t own =
                stray_bytes(b->contacts, b->contact_count * sizeof(contact), shared, sizes[0]);
            size_t touching = stray_bytes(b->particle_contacts,
                                          b->particle_contact_count * sizeof(particle_contact),
                                          touches, sizes[1]);
            total += own + touching;
            if (!room || own + touching == 0)
                continue;
            b->contacts = moved_to(&room, b->contacts, own);
            b->particle_contacts = moved_to(&room, b->particle_contacts, touching);
        }
        if (room || total == 0)
            break;
        world->retaken_contacts = room =
            zoe__buffer_take(zoe__block_pool(world), BUFFER_RETAKEN, total);
        if (!room)
            return false;
    }
    return true;
}

static bool weave_bodies(zoe_world *world, const zoe_world *ended, const zoe_world *ran,
                         id_list dirty) {
    const by_id old = BY_ID(ended->awake, ended->awake_count, body);
    const by_id fresh = BY_ID(ran ? ran->awake : NULL, ran ? ran->awake_count : 0, body);
    body *bodies = take_room(world, BUFFER_BODIES, old, fresh);
    if (!bodies)
        return false;
    world->awake = bodies;
    world->awake_count = weave(old, fresh, dirty, bodies);
    return keep_contacts(world, ended, bodies);
}

static bool fill_world(zoe_world *world, const zoe_world *ended, const zoe_world *ran,
                       const dirty_ids *dirty) {
    for (uint32_t k = 0; k < dirty->bodies.count; k++)
        if (!graft_record(world, ended, ran, dirty->bodies.ids[k]) ||
            !graft_overlaps(world, ended, ran, dirty->bodies, dirty->bodies.ids[k]))
            return false;
    for (uint32_t k = 0; k < dirty->joints.count; k++)
        if (!graft_joint(world, &ran->joints, dirty->joints.ids[k]))
            return false;
    return (dirty->joints.count == 0 || weave_joints(world, &ran->joints, dirty->joints)) &&
           weave_bodies(world, ended, ran, dirty->bodies);
}

void zoe__splice(const timelines *of, const dirty_ids *dirty, const zoe_world *ran) {
    draft *d = of->now;
    zoe_world *world = zoe__world_start(d->engine->pool, of->ended);
    draft_require(d, world && fill_world(world, of->ended, ran, dirty));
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
    draft_change_many_traits(d);
    zoe__splice_news(of, dirty, ran);
}
