#include "python/each.h"

/* Writes the row of list number `job->list` to `edits`. */
typedef zoe_status (*row_fn)(zoe_each_edit *job, zoe_edits *edits);

/* An edit cannot be taken back, so each row is first tried on a list that is thrown away. */
static zoe_status rehearse(zoe_each_edit *job, row_fn write_row) {
    zoe_edits *trial = NULL;
    zoe_status status = zoe_edits_create(job->engine, NULL, 0, &trial);
    for (size_t list = 0; status == ZOE_OK && list < job->list_count; list++) {
        job->list = list;
        zoe_edits_clear(trial);
        status = write_row(job, trial);
    }
    zoe_edits_destroy(trial);
    return status;
}

static zoe_status write_rows(zoe_each_edit *job, row_fn write_row, bool row_is_one_call) {
    job->item = job->count;
    zoe_status status = row_is_one_call && job->list_count == 1 ? ZOE_OK : rehearse(job, write_row);
    for (size_t list = 0; status == ZOE_OK && list < job->list_count; list++) {
        job->list = list;
        status = write_row(job, job->lists[list]);
    }
    return status;
}

#define ROW(type) ((const type *)job->values + job->list * job->count)

#define BY_ROW(name, type)                                               \
    static zoe_status name##_row(zoe_each_edit *job, zoe_edits *edits) { \
        return zoe_##name(edits, job->ids, job->count, ROW(type));       \
    }                                                                    \
    zoe_status zoe_each_##name(zoe_each_edit *job) {                     \
        return write_rows(job, name##_row, true);                        \
    }

#define BY_ITEM(name, ...)                                               \
    static zoe_status name##_row(zoe_each_edit *job, zoe_edits *edits) { \
        zoe_status status = ZOE_OK;                                      \
        for (size_t i = 0; status == ZOE_OK && i < job->count; i++) {    \
            job->item = i;                                               \
            status = zoe_##name(edits, __VA_ARGS__);                     \
        }                                                                \
        return status;                                                   \
    }                                                                    \
    zoe_status zoe_each_##name(zoe_each_edit *job) {                     \
        return write_rows(job, name##_row, false);                       \
    }

BY_ROW(add_joint_forces, float)
BY_ROW(set_forces, zoe_vec3)
BY_ROW(set_joint_drives, zoe_drive)
BY_ROW(set_joint_motors, zoe_motor)
BY_ROW(set_torques, zoe_vec3)
BY_ROW(set_vehicle_inputs, zoe_vehicle_input)
BY_ROW(set_velocities, zoe_vec3)

BY_ITEM(add_force, job->ids[i], ROW(zoe_vec3)[i])
BY_ITEM(add_impulse, job->ids[i], ROW(zoe_vec3)[i])
BY_ITEM(add_torque, job->ids[i], ROW(zoe_vec3)[i])
BY_ITEM(correct, job->ids[i], &ROW(zoe_body_state)[i])
BY_ITEM(despawn, job->ids[i])
BY_ITEM(move_to, job->ids[i], ROW(zoe_pose)[i])
BY_ITEM(set_pose, job->ids[i], ROW(zoe_pose)[i])
BY_ITEM(set_position, job->ids[i], ROW(zoe_position)[i])
BY_ITEM(set_spin, job->ids[i], ROW(zoe_vec3)[i])
BY_ITEM(spawn, &ROW(zoe_body_desc)[i], &job->ids[i])

void zoe_each_edits_clear(zoe_edits *const *lists, size_t count) {
    for (size_t k = 0; k < count; k++)
        zoe_edits_clear(lists[k]);
}

void zoe_each_world_retain(zoe_world *const *worlds) {
    for (size_t k = 0; worlds[k]; k++)
        zoe_world_retain(worlds[k]);
}

void zoe_each_world_release(zoe_world *const *worlds) {
    for (size_t k = 0; worlds[k]; k++)
        zoe_world_release(worlds[k]);
}

void zoe_each_world_hash(zoe_world *const *worlds, uint64_t *hashes) {
    for (size_t k = 0; worlds[k]; k++)
        hashes[k] = zoe_world_hash(worlds[k]);
}

void zoe_each_world_tick_count(zoe_world *const *worlds, uint64_t *ticks) {
    for (size_t k = 0; worlds[k]; k++)
        ticks[k] = zoe_world_tick_count(worlds[k]);
}

#define READ_ROWS(name, type)                                                               \
    zoe_status zoe_each_##name(zoe_world *const *worlds, const uint64_t *ids, size_t count, \
                               void *rows, size_t *at) {                                    \
        zoe_status status = ZOE_OK;                                                         \
        for (size_t k = 0; status == ZOE_OK && worlds[k]; k++) {                            \
            *at = k;                                                                        \
            status = zoe_##name(worlds[k], ids, count, (type *)rows + k * count);           \
        }                                                                                   \
        return status;                                                                      \
    }

READ_ROWS(world_joint_states, zoe_joint_state)
READ_ROWS(world_poses, zoe_pose)
READ_ROWS(world_states, zoe_body_state)
