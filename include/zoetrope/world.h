/* Worlds, and how to read them. Any thread may read any world that it has retained, while ticks
 * run, without a lock.
 *
 * A call that lists things writes the first `capacity` of them, in id order, and sets `*count` to
 * how many there are in all. With a capacity of 0 the array may be NULL. A bulk read that meets an
 * absent id fails, and may have written the items before it. */
#ifndef ZOETROPE_WORLD_H
#define ZOETROPE_WORLD_H

#include <zoetrope/body.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most awake bodies in a world. */
#define ZOE_MAX_AWAKE_BODIES 50000000

/** The laws of a world. They are part of it: saved, hashed and rolled back. */
typedef struct zoe_settings {
    uint32_t struct_size;
    uint32_t substeps;         /**< In each tick, 1 to 1000. Stiffness grows with its square. */
    double tick_rate;          /**< Ticks a second, 1 to 100,000. */
    zoe_position limit_center; /**< Of the limit, m. */
    float limit_radius;        /**< Bodies stay in this sphere (circle if planar), m; 0: none. */
    zoe_vec3 gravity;          /**< m/s^2. */
    zoe_vec3 wind;             /**< The velocity of the medium, m/s. */
    float hit_speed;           /**< The least approach speed that raises a hit event, m/s. */
    uint32_t sleep;            /**< 1: resting islands sleep. */
    uint32_t planar;           /**< 1: every body keeps its z and turns about z only. */
    uint32_t strict;           /**< 1: an edit that would be skipped fails the tick. */
    uint32_t reserved;         /**< 0. */
    uint32_t max_effort;       /**< The most that a hard island's substeps are multiplied by. */
    float sleep_speed;  /**< An island sleeps once all of it has been slower than this, m/s... */
    float sleep_time;   /**< ...for this many seconds. */
    float bounce_speed; /**< Bodies that meet no faster than this do not rebound, m/s. */
} zoe_settings;

/** 60 ticks a second of 12 substeps, the Earth's gravity along -y, and sleep. */
#define ZOE_SETTINGS_INIT                                                                          \
    {                                                                                              \
        sizeof(zoe_settings), 12, 60, {0, 0, 0}, 0, {0, -9.81F, 0}, {0, 0, 0}, 1, 1, 0, 0, 0, 256, \
            0.03F, 0.5F, 1e-3F                                                                     \
    }

/** ZOE_SETTINGS_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_settings_init(zoe_settings *settings, size_t size);

/** Makes an empty world at tick 0. `settings` may be NULL for the defaults. */
ZOE_API zoe_status zoe_world_create(zoe_engine *engine, const zoe_settings *settings,
                                    zoe_world **world);

/** Keeps a world, at the cost of one counter, and returns it. NULL is ignored. */
ZOE_API zoe_world *zoe_world_retain(const zoe_world *world);

/** Lets a world go, on any thread. NULL is ignored. */
ZOE_API void zoe_world_release(zoe_world *world);

/** The number of ticks that led to this world. */
ZOE_API uint64_t zoe_world_tick_count(const zoe_world *world);

/** Fills `settings`, whose `struct_size` the caller has set. */
ZOE_API zoe_status zoe_world_settings(const zoe_world *world, zoe_settings *settings);

/** A hash of everything that can affect a later world. Its cost follows the awake bodies. */
ZOE_API uint64_t zoe_world_hash(const zoe_world *world);

/** The number of bodies of every kind. */
ZOE_API size_t zoe_world_body_count(const zoe_world *world);

/** The number of bodies that are neither static nor asleep. */
ZOE_API size_t zoe_world_awake_count(const zoe_world *world);

/** Whether the body is in this world. */
ZOE_API bool zoe_world_has_body(const zoe_world *world, zoe_body_id id);

/** Lists every body. */
ZOE_API zoe_status zoe_world_bodies(const zoe_world *world, zoe_body_id *bodies, size_t capacity,
                                    size_t *count);

/** Lists the bodies that were spawned, despawned or changed in pose, velocity, spin or description
 * between `since` and `world`. What the two worlds share is not visited. */
ZOE_API zoe_status zoe_world_changed_bodies(const zoe_world *world, const zoe_world *since,
                                            zoe_body_id *bodies, size_t capacity, size_t *count);

/** Reads a body's pose and velocity. */
ZOE_API zoe_status zoe_world_body_state(const zoe_world *world, zoe_body_id id,
                                        zoe_body_state *state);

/** Fills `desc`, whose `struct_size` the caller has set, with what would spawn the body as it is
 * now. The shape is borrowed from the world. */
ZOE_API zoe_status zoe_world_body_desc(const zoe_world *world, zoe_body_id id, zoe_body_desc *desc);

/** Fills `info`, whose `struct_size` the caller has set. */
ZOE_API zoe_status zoe_world_body_info(const zoe_world *world, zoe_body_id id, zoe_body_info *info);

/** A hash of one body's pose, velocity and spin, for clients that hold part of a world. */
ZOE_API zoe_status zoe_world_body_hash(const zoe_world *world, zoe_body_id id, uint64_t *hash);

/** Reads the states of `count` bodies; fastest with the ids in rising order. */
ZOE_API zoe_status zoe_world_states(const zoe_world *world, const zoe_body_id *bodies, size_t count,
                                    zoe_body_state *states);

/** Reads the poses of `count` bodies; fastest with the ids in rising order. */
ZOE_API zoe_status zoe_world_poses(const zoe_world *world, const zoe_body_id *bodies, size_t count,
                                   zoe_pose *poses);

/** Reads poses at `fraction`, 0 to 1, of the way between two worlds, for drawing between ticks.
 * A body that only one of them has takes its pose there. */
ZOE_API zoe_status zoe_world_interpolate(const zoe_world *from, const zoe_world *to, float fraction,
                                         const zoe_body_id *bodies, size_t count, zoe_pose *poses);

#ifdef __cplusplus
}
#endif
#endif
