/* The public ways to read joints. */
#include "base/error.h"
#include "base/float_mode.h"
#include "world/joint_geometry.h"
#include "world/six_axis.h"
#include "world/world.h"

#include <inttypes.h>
#include <string.h>

enum {
    FIRST_INFO_SIZE = 112,
    FETCH_AHEAD = 8
};

void zoe_joint_info_init(zoe_joint_info *info, size_t size) {
    const zoe_joint_info defaults = ZOE_JOINT_INFO_INIT;
    zoe__init_desc(&defaults, sizeof defaults, info, size);
}

size_t zoe_world_joint_count(const zoe_world *world) {
    return world ? world->joints.count : 0;
}

bool zoe_world_has_joint(const zoe_world *world, zoe_joint_id id) {
    return world && joint_record_of(&world->joints, id);
}

zoe_status zoe_world_joints(const zoe_world *world, zoe_joint_id *joints, size_t capacity,
                            size_t *count) {
    REQUIRE(world);
    REQUIRE(count);
    REQUIRE_ARRAY(joints, capacity);
    zoe__tree_list(world->joints.records, capacity, joints, capacity);
    *count = world->joints.count;
    return ZOE_OK;
}

zoe_status zoe_world_body_joints(const zoe_world *world, zoe_body_id id, zoe_joint_id *joints,
                                 size_t capacity, size_t *count) {
    const body *b = NULL;
    TRY(zoe__world_need(world, id, NULL, &b));
    REQUIRE_ARRAY(joints, capacity);
    REQUIRE(count);
    *count =
        zoe__tree_list(zoe__tree_with_major(world->joints.ends, id), SIZE_MAX, joints, capacity);
    return ZOE_OK;
}

static zoe_status need_joint(const zoe_world *world, zoe_joint_id id, const joint_record **found) {
    REQUIRE(world);
    *found = joint_record_of(&world->joints, id);
    return *found ? ZOE_OK
                  : FAIL(ZOE_ERROR_NOT_FOUND,
                         "joint %" PRIu64 " is not in the world of tick %" PRIu64, id, world->tick);
}

zoe_status zoe_world_joint_desc(const zoe_world *world, zoe_joint_id id, zoe_joint_desc *desc) {
    DEFAULT_FLOAT_MODE();
    const joint_record *record = NULL;
    TRY(need_joint(world, id, &record));
    return zoe__describe_joint(record, desc);
}

zoe_status zoe_world_joint_info(const zoe_world *world, zoe_joint_id id, zoe_joint_info *info) {
    DEFAULT_FLOAT_MODE();
    const joint_record *record = NULL;
    TRY(need_joint(world, id, &record));
    const joint_spec *spec = &record->spec;
    const joint_state *state = zoe__joint_state(&world->joints, id);
    zoe_joint_info full = {.awake = !resting_joint_of(&world->joints, id),
                           .force = state->force,
                           .torque = state->torque};
    const body *a = zoe__world_find(world, spec->bodies[0], NULL);
    const body *b = zoe__world_find(world, spec->bodies[1], NULL);
    zoe__measure_joint(spec, a, b, state->angle, &full);
    if (spec->type == ZOE_JOINT_SIX_AXIS) {
        const axes_geometry m = zoe__measure_axes(spec, extras_of(record), a, b, state->angle);
        memcpy(full.positions, m.positions, sizeof full.positions);
        memcpy(full.speeds, m.speeds, sizeof full.speeds);
    }
    return zoe__write_desc("zoe_joint_info", &full, sizeof full, FIRST_INFO_SIZE, info);
}

/* The joint, as an awake one is kept. `*next` is the place of the awake joint to try first. */
static zoe_status need_next(const zoe_world *world, zoe_joint_id id, uint32_t *next, joint *found) {
    REQUIRE(world);
    const joint_set *set = &world->joints;
    if (*next >= set->awake_count || set->awake[*next].id != id)
        *next = zoe__joint_lower_bound(set, id);
    if (*next < set->awake_count && set->awake[*next].id == id) {
        *found = set->awake[(*next)++];
        if (*next + FETCH_AHEAD < set->awake_count)
            prefetch_bytes(&set->awake[*next + FETCH_AHEAD].record->spec, 0, sizeof(joint_spec));
        return ZOE_OK;
    }
    *found = (joint){.id = id};
    TRY(need_joint(world, id, &found->record));
    found->state = resting_joint_of(set, id)->state;
    return ZOE_OK;
}

zoe_status zoe_world_joint_states(const zoe_world *world, const zoe_joint_id *joints, size_t count,
                                  zoe_joint_state *states) {
    DEFAULT_FLOAT_MODE();
    REQUIRE_ARRAY(joints, count);
    REQUIRE_ARRAY(states, count);
    uint32_t next = 0;
    const body *ends[2] = {NULL, NULL};
    for (size_t i = 0; i < count; i++) {
        joint j;
        TRY(need_next(world, joints[i], &next, &j));
        const joint_spec *spec = &j.record->spec;
        /* Many joints may hang from one static body, which takes a search to find. */
        for (uint32_t side = 0; side < 2; side++)
            if (!ends[side] || ends[side]->id != spec->bodies[side])
                ends[side] = zoe__world_find(world, spec->bodies[side], &j.index_hints[side]);
        states[i] = zoe__read_joint(spec, &j.state, ends[0], ends[1]);
    }
    return ZOE_OK;
}
