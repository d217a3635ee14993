/* The joints that a caller would read differently in two worlds. */
#include "base/error.h"
#include "base/float_mode.h"
#include "world/changes.h"
#include "world/joint_geometry.h"

#include <string.h>

/* The lowest `capacity` of `count` ids, in order. */
typedef struct found_ids {
    zoe_joint_id *ids;
    size_t capacity, count;
} found_ids;

static void insert_id(found_ids *list, zoe_joint_id id) {
    size_t at = list->count < list->capacity ? list->count : list->capacity;
    list->count++;
    for (; at > 0 && list->ids[at - 1] > id; at--)
        if (at < list->capacity)
            list->ids[at] = list->ids[at - 1];
    if (at < list->capacity)
        list->ids[at] = id;
}

static bool differs(const zoe_world *const worlds[2], const joint_sides *of,
                    uint32_t guesses[2][2]) {
    if (!joint_records_equal(of->records[0], of->records[1]))
        return true;
    const joint_spec *spec = &of->records[0]->spec;
    zoe_joint_state states[2];
    for (uint32_t side = 0; side < 2; side++)
        states[side] =
            zoe__read_joint(spec, of->states[side],
                            zoe__world_find(worlds[side], spec->bodies[0], &guesses[side][0]),
                            zoe__world_find(worlds[side], spec->bodies[1], &guesses[side][1]));
    return memcmp((const char *)&states[0], (const char *)&states[1], sizeof *states) != 0;
}

/* Whether it rests in both worlds as one shared copy, so that the walk of joints passes it by. */
static bool find_shared(const zoe_world *const worlds[2], zoe_joint_id id, joint_sides *found) {
    const resting_joint *resting = resting_joint_of(&worlds[0]->joints, id);
    if (!resting || resting != resting_joint_of(&worlds[1]->joints, id))
        return false;
    const joint_record *record = joint_record_of(&worlds[0]->joints, id);
    *found = (joint_sides){id, {record, record}, {&resting->state, &resting->state}, {true, true}};
    return record == joint_record_of(&worlds[1]->joints, id);
}

static bool is_shared_body(const zoe_world *const worlds[2], zoe_body_id id) {
    const resting_body *record = world_resting(worlds[0], id);
    return record && record == world_resting(worlds[1], id);
}

/* A joint that holds no pushed body rests even while a kinematic body moves it. */
static void add_carried(const zoe_world *const worlds[2], found_ids *list) {
    body_changes bodies;
    zoe__body_changes_start(&bodies, worlds[0], worlds[1]);
    for (body_sides moved; zoe__body_changes_next(&bodies, &moved);) {
        if (!moved.bodies[0] || moved.bodies[0]->traits->pushed)
            continue;
        tree_walk ends;
        walk_start(&ends, zoe__tree_with_major(worlds[0]->joints.ends, moved.id));
        for (const tree_leaf *end; (end = walk_next(&ends, NULL));) {
            joint_sides found;
            if (!find_shared(worlds, end->minor, &found))
                continue;
            /* If the walk meets both of its bodies, it counts at a. */
            const zoe_body_id a = found.records[0]->spec.bodies[0];
            if ((a == moved.id || is_shared_body(worlds, a)) &&
                differs(worlds, &found, (uint32_t[2][2]){{0}}))
                insert_id(list, found.id);
        }
    }
}

zoe_status zoe_world_changed_joints(const zoe_world *world, const zoe_world *since,
                                    zoe_joint_id *joints, size_t capacity, size_t *count) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(world);
    REQUIRE(since);
    REQUIRE(count);
    REQUIRE_ARRAY(joints, capacity);
    const zoe_world *const worlds[2] = {world, since};
    found_ids list = {joints, capacity, 0};
    uint32_t guesses[2][2] = {{0}};
    joint_changes walk;
    zoe__joint_changes_start(&walk, &world->joints, &since->joints);
    for (joint_sides found; zoe__joint_changes_step(&walk, &found);)
        if (differs(worlds, &found, guesses))
            insert_id(&list, found.id);
    if (world->joints.resting && since->joints.resting)
        add_carried(worlds, &list);
    *count = list.count;
    return ZOE_OK;
}
