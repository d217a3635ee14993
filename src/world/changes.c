#include "world/changes.h"

#include <string.h>

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t minor_at(const unshared_walk *walk) {
    const tree_leaf *leaf = unshared_leaf(walk);
    return leaf ? leaf->minor : ZOE_NO_ID;
}

static bool bytes_equal(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

/* ---- Bodies */

void zoe__body_changes_start(body_changes *walk, const zoe_world *first, const zoe_world *second) {
    walk->worlds[0] = first;
    walk->worlds[1] = second;
    walk->next[0] = walk->next[1] = 0;
    zoe__unshared_start(&walk->resting, KEY_MINOR, first->resting, second->resting);
}

static zoe_body_id awake_body_at(const body_changes *walk, uint32_t side) {
    const zoe_world *world = walk->worlds[side];
    return walk->next[side] < world->awake_count ? world->awake[walk->next[side]].id : ZOE_NO_ID;
}

bool zoe__body_changes_next(body_changes *walk, body_sides *found) {
    const zoe_body_id unshared = minor_at(&walk->resting);
    const zoe_body_id id = lesser(unshared, lesser(awake_body_at(walk, 0), awake_body_at(walk, 1)));
    if (id == ZOE_NO_ID)
        return false;
    found->id = id;
    for (uint32_t side = 0; side < 2; side++) {
        const resting_body *record = id == unshared ? resting_of(walk->resting.leaves[side]) : NULL;
        found->records[side] = record;
        found->bodies[side] = record ? &record->body : NULL;
        if (awake_body_at(walk, side) == id)
            found->bodies[side] = &walk->worlds[side]->awake[walk->next[side]++];
    }
    if (id == unshared)
        zoe__unshared_step(&walk->resting);
    return true;
}

static bool contacts_equal(const contact *a, const contact *b) {
    return bytes_equal(a, b, offsetof(contact, points)) &&
           bytes_equal(a->points, b->points, a->count * sizeof *a->points) &&
           (!(a->flags & CONTACT_KEPT) || bytes_equal(&a->cache, &b->cache, sizeof a->cache));
}

#define AND_EQUAL(kind, member, ...) &&bytes_equal(&a->member, &b->member, sizeof a->member)

bool zoe__bodies_equal(const body *a, const body *b) {
    if (!((a->traits == b->traits || a->traits->hash == b->traits->hash) &&
          a->contact_count == b->contact_count &&
          a->particle_contact_count == b->particle_contact_count BODY_STATE(AND_EQUAL, AND_EQUAL)))
        return false;
    for (uint32_t i = 0; a->contacts != b->contacts && i < a->contact_count; i++)
        if (!contacts_equal(&a->contacts[i], &b->contacts[i]))
            return false;
    const particle_contact *x = a->particle_contacts;
    const particle_contact *y = b->particle_contacts;
    for (uint32_t i = 0; x != y && i < a->particle_contact_count; i++)
        if (!bytes_equal(&x[i], &y[i], offsetof(particle_contact, index)))
            return false;
    return true;
}

/* ---- Joints */

void zoe__joint_changes_start(joint_changes *walk, const joint_set *first,
                              const joint_set *second) {
    walk->sets[0] = first;
    walk->sets[1] = second;
    walk->next[0] = walk->next[1] = 0;
    zoe__unshared_start(&walk->records, KEY_MINOR, first->records, second->records);
    zoe__unshared_start(&walk->resting, KEY_MINOR, first->resting, second->resting);
}

static zoe_joint_id awake_joint_at(const joint_changes *walk, uint32_t side) {
    const joint_set *set = walk->sets[side];
    return walk->next[side] < set->awake_count ? set->awake[walk->next[side]].id : ZOE_NO_ID;
}

static void take_joint(joint_changes *walk, uint32_t side, joint_sides *found) {
    const joint_set *set = walk->sets[side];
    if (awake_joint_at(walk, side) == found->id) {
        const joint *awake = &set->awake[walk->next[side]++];
        found->records[side] = awake->record;
        found->states[side] = &awake->state;
        found->resting[side] = false;
        return;
    }
    const resting_joint *resting = resting_joint_of(set, found->id);
    found->records[side] = resting ? joint_record_of(set, found->id) : NULL;
    found->states[side] = resting ? &resting->state : NULL;
    found->resting[side] = resting != NULL;
}

bool zoe__joint_sides_equal(const joint_sides *of) {
    return joint_records_equal(of->records[0], of->records[1]) &&
           of->resting[0] == of->resting[1] &&
           bytes_equal(of->states[0], of->states[1], sizeof(joint_state));
}

bool zoe__joint_changes_step(joint_changes *walk, joint_sides *found) {
    found->id = lesser(lesser(minor_at(&walk->records), minor_at(&walk->resting)),
                       lesser(awake_joint_at(walk, 0), awake_joint_at(walk, 1)));
    if (found->id == ZOE_NO_ID)
        return false;
    take_joint(walk, 0, found);
    take_joint(walk, 1, found);
    if (minor_at(&walk->records) == found->id)
        zoe__unshared_step(&walk->records);
    if (minor_at(&walk->resting) == found->id)
        zoe__unshared_step(&walk->resting);
    return true;
}

bool zoe__joint_changes_next(joint_changes *walk, joint_sides *found) {
    while (zoe__joint_changes_step(walk, found))
        if (!zoe__joint_sides_equal(found))
            return true;
    return false;
}

/* ---- Streams */

static uint64_t stream_at(const zoe_world *world, uint32_t index) {
    return index < world->mark_count ? world->marks[index].stream : UINT64_MAX;
}

bool zoe__next_mark_change(const zoe_world *first, const zoe_world *second, mark_sides *found) {
    const zoe_world *const worlds[2] = {first, second};
    do {
        found->stream = lesser(stream_at(first, found->next[0]), stream_at(second, found->next[1]));
        if (found->stream == UINT64_MAX)
            return false;
        for (uint32_t side = 0; side < 2; side++)
            found->counters[side] = stream_at(worlds[side], found->next[side]) == found->stream
                                        ? worlds[side]->marks[found->next[side]++].counter
                                        : 0;
    } while (found->counters[0] == found->counters[1]);
    return true;
}
