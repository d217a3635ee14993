/* The loops that would otherwise be in Python. zoe_each_X is zoe_X for every id of every world or
 * list. */
#ifndef PYTHON_EACH_H
#define PYTHON_EACH_H

#include <zoetrope/zoetrope.h>

/* Edits for several lists: each list has a row of `count` values, one for each id. */
typedef struct zoe_each_edit {
    zoe_engine *engine;
    zoe_edits *const *lists;
    size_t list_count;
    uint64_t *ids; /* zoe_each_spawn fills them. */
    size_t count;
    const void *values;
    size_t list, item; /* Where it failed. `item` is `count` if the message tells. */
} zoe_each_edit;

/* A value that is refused leaves every list as it was. */
zoe_status zoe_each_add_force(zoe_each_edit *job);
zoe_status zoe_each_add_impulse(zoe_each_edit *job);
zoe_status zoe_each_add_joint_forces(zoe_each_edit *job);
zoe_status zoe_each_add_torque(zoe_each_edit *job);
zoe_status zoe_each_correct(zoe_each_edit *job);
zoe_status zoe_each_despawn(zoe_each_edit *job);
zoe_status zoe_each_move_to(zoe_each_edit *job);
zoe_status zoe_each_set_forces(zoe_each_edit *job);
zoe_status zoe_each_set_joint_drives(zoe_each_edit *job);
zoe_status zoe_each_set_joint_motors(zoe_each_edit *job);
zoe_status zoe_each_set_pose(zoe_each_edit *job);
zoe_status zoe_each_set_position(zoe_each_edit *job);
zoe_status zoe_each_set_spin(zoe_each_edit *job);
zoe_status zoe_each_set_torques(zoe_each_edit *job);
zoe_status zoe_each_set_vehicle_inputs(zoe_each_edit *job);
zoe_status zoe_each_set_velocities(zoe_each_edit *job);
zoe_status zoe_each_spawn(zoe_each_edit *job);

void zoe_each_edits_clear(zoe_edits *const *lists, size_t count);

/* From here on, `worlds` ends with NULL. */
void zoe_each_world_retain(zoe_world *const *worlds);
void zoe_each_world_release(zoe_world *const *worlds);
void zoe_each_world_hash(zoe_world *const *worlds, uint64_t *hashes);
void zoe_each_world_tick_count(zoe_world *const *worlds, uint64_t *ticks);

/* Each world fills a row of `count`. `*at` is left at the one that failed. */
zoe_status zoe_each_world_joint_states(zoe_world *const *worlds, const uint64_t *ids, size_t count,
                                       void *rows, size_t *at);
zoe_status zoe_each_world_poses(zoe_world *const *worlds, const uint64_t *ids, size_t count,
                                void *rows, size_t *at);
zoe_status zoe_each_world_states(zoe_world *const *worlds, const uint64_t *ids, size_t count,
                                 void *rows, size_t *at);

#endif
