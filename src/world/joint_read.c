/* The public ways to read joints. A position is not stored: it is measured from the bodies. */
#include "base/error.h"
#include "base/exact_math.h"
#include "base/float_mode.h"
#include "world/joint_types.h"
#include "world/world.h"

#include <inttypes.h>

enum {
    FIRST_INFO_SIZE = 112
};

static vec3 velocity_at(const body *b, dvec3 point) {
    return v3_add(b->velocity, v3_cross(b->spin, dv3_sub(point, body_center(b))));
}

void zoe__measure_joint(const joint_spec *spec, const body *a, const body *b, double near,
                        zoe_joint_info *info) {
    info->anchor_a = dv3_add(a->position, quat_rotate(a->rotation, spec->anchors[0]));
    info->anchor_b = dv3_add(b->position, quat_rotate(b->rotation, spec->anchors[1]));
    quat frame_a = quat_mul(a->rotation, spec->frames[0]);
    quat frame_b = quat_mul(b->rotation, spec->frames[1]);
    quat q = quat_mul(quat_inverse(frame_a), frame_b);
    vec3 gap = dv3_sub(info->anchor_b, info->anchor_a);
    info->axis = quat_rotate(frame_a, v3(1, 0, 0));
    info->swing =
        (float)(2 * zoe__atan2(sqrtf(q.y * q.y + q.z * q.z), sqrtf(q.x * q.x + q.w * q.w)));
    info->position = 0;
    info->speed = 0;
    if (position_of_type(spec->type) == POSITION_LENGTH)
        info->axis = v3_unit_or(gap, info->axis);
    if (position_of_type(spec->type) == POSITION_TRAVEL ||
        position_of_type(spec->type) == POSITION_LENGTH) {
        info->position = v3_dot(gap, info->axis);
        info->speed = v3_dot(v3_sub(velocity_at(b, info->anchor_b), velocity_at(a, info->anchor_b)),
                             info->axis);
    } else if (position_of_type(spec->type) != POSITION_NONE) {
        double angle = 2 * zoe__atan2(q.x, q.w);
        vec3 both = v3_add(info->axis, quat_rotate(frame_b, v3(1, 0, 0)));
        info->position = angle + WHOLE_TURN * floor((near - angle) / WHOLE_TURN + 0.5);
        info->speed =
            v3_dot(v3_sub(b->spin, a->spin), both) / max_f(v3_dot(both, info->axis), 1e-3F);
    }
}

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

/* Lists the minors of at most `most` leaves, and returns how many that was. */
static size_t list_joints(const tree_node *root, size_t most, zoe_joint_id *joints,
                          size_t capacity) {
    tree_walk walk;
    walk_start(&walk, root);
    size_t count = 0;
    for (const tree_leaf *leaf; count < most && (leaf = walk_next(&walk, NULL)); count++)
        if (count < capacity)
            joints[count] = leaf->minor;
    return count;
}

zoe_status zoe_world_joints(const zoe_world *world, zoe_joint_id *joints, size_t capacity,
                            size_t *count) {
    REQUIRE(world);
    REQUIRE(count);
    REQUIRE_ARRAY(joints, capacity);
    list_joints(world->joints.records, capacity, joints, capacity);
    *count = world->joints.count;
    return ZOE_OK;
}

zoe_status zoe_world_body_joints(const zoe_world *world, zoe_body_id id, zoe_joint_id *joints,
                                 size_t capacity, size_t *count) {
    const body *b = NULL;
    TRY(zoe__world_need(world, id, NULL, &b));
    REQUIRE_ARRAY(joints, capacity);
    REQUIRE(count);
    *count = list_joints(zoe__tree_with_major(world->joints.ends, id), SIZE_MAX, joints, capacity);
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
    zoe__measure_joint(spec, zoe__world_find(world, spec->bodies[0], NULL),
                       zoe__world_find(world, spec->bodies[1], NULL), state->angle, &full);
    return zoe__write_desc("zoe_joint_info", &full, sizeof full, FIRST_INFO_SIZE, info);
}
