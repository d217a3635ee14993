/* Edits: the only way to change a world.
 *
 * A malformed value is refused when it is written, and the list stays as it was. Edits take effect
 * in the order written. One that cannot be made at tick time (its body is absent, its id is alive,
 * or it does not suit the body) is skipped and reported as ZOE_EVENT_EDIT_SKIPPED. An edit wakes
 * its body.
 *
 * One thread at a time may write to a list, and none while a tick reads it. Different lists need no
 * lock, also while their engine ticks. Vectors are in the world's frame unless noted. */
#ifndef ZOETROPE_EDITS_H
#define ZOETROPE_EDITS_H

#include <zoetrope/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The highest stream number. */
#define ZOE_MAX_STREAM 65535
/** Ids below this are never automatic: an automatic id is (stream + 1) * this + counter. */
#define ZOE_FIRST_AUTOMATIC_ID (UINT64_C(1) << 40)

/** Makes an empty list whose automatic ids come from `stream`: one for each player, say. Its
 * counter starts past every id of that stream that `world` has seen; at 0 if `world` is NULL. */
ZOE_API zoe_status zoe_edits_create(zoe_engine *engine, const zoe_world *world, uint32_t stream,
                                    zoe_edits **edits);

/** Ends a list. NULL is ignored. */
ZOE_API void zoe_edits_destroy(zoe_edits *edits);

/** Empties a list. It keeps its memory and its counter. */
ZOE_API void zoe_edits_clear(zoe_edits *edits);

/** The number of edits in a list. A bulk call adds one for each body or joint. */
ZOE_API size_t zoe_edits_count(const zoe_edits *edits);

/** Adds copies of another list's edits, with the ids that they have. */
ZOE_API zoe_status zoe_edits_append(zoe_edits *edits, const zoe_edits *more);

/** The counter of the next automatic id. */
ZOE_API uint64_t zoe_edits_counter(const zoe_edits *edits);

/** Sets that counter: back, to give the same ids again after a rollback. */
ZOE_API zoe_status zoe_edits_set_counter(zoe_edits *edits, uint64_t counter);

/** Replaces the world's settings. A change to its physics wakes every body. */
ZOE_API zoe_status zoe_set_settings(zoe_edits *edits, const zoe_settings *settings);

/** Adds a body. Its id is settled now, and stored in `*id` unless that is NULL. */
ZOE_API zoe_status zoe_spawn(zoe_edits *edits, const zoe_body_desc *desc, zoe_body_id *id);

/** Removes a body, and wakes what it held up. */
ZOE_API zoe_status zoe_despawn(zoe_edits *edits, zoe_body_id id);

/** Wakes a body and its island. */
ZOE_API zoe_status zoe_wake(zoe_edits *edits, zoe_body_id id);

/** Puts a body's origin somewhere at once, passing through whatever is between. */
ZOE_API zoe_status zoe_set_position(zoe_edits *edits, zoe_body_id id, zoe_position position);

/** Turns a body about its origin at once. */
ZOE_API zoe_status zoe_set_rotation(zoe_edits *edits, zoe_body_id id, zoe_quat rotation);

/** Sets position and rotation together. */
ZOE_API zoe_status zoe_set_pose(zoe_edits *edits, zoe_body_id id, zoe_pose pose);

/** Gives a kinematic body the velocity and spin that bring it to `target` in the next tick. It
 * then stops, unless it gets another target or a velocity. */
ZOE_API zoe_status zoe_move_to(zoe_edits *edits, zoe_body_id id, zoe_pose target);

/** Sets pose, velocity and spin, as a server's correction does. If they are equal already it does
 * nothing at all: the body sleeps on, and the world's hash is the same. */
ZOE_API zoe_status zoe_correct(zoe_edits *edits, zoe_body_id id, const zoe_body_state *state);

/** Sets the velocity of the centre of mass, m/s. */
ZOE_API zoe_status zoe_set_velocity(zoe_edits *edits, zoe_body_id id, zoe_vec3 velocity);

/** Sets the spin, rad/s. */
ZOE_API zoe_status zoe_set_spin(zoe_edits *edits, zoe_body_id id, zoe_vec3 spin);

/** Sets a force, N, that acts on the centre of mass until it is set again. */
ZOE_API zoe_status zoe_set_force(zoe_edits *edits, zoe_body_id id, zoe_vec3 force);

/** Sets a torque, N m, that acts until it is set again. */
ZOE_API zoe_status zoe_set_torque(zoe_edits *edits, zoe_body_id id, zoe_vec3 torque);

/** zoe_set_velocity for `count` bodies; fastest with the ids in rising order. */
ZOE_API zoe_status zoe_set_velocities(zoe_edits *edits, const zoe_body_id *bodies, size_t count,
                                      const zoe_vec3 *velocities);

/** zoe_set_force for `count` bodies; fastest with the ids in rising order. */
ZOE_API zoe_status zoe_set_forces(zoe_edits *edits, const zoe_body_id *bodies, size_t count,
                                  const zoe_vec3 *forces);

/** zoe_set_torque for `count` bodies. */
ZOE_API zoe_status zoe_set_torques(zoe_edits *edits, const zoe_body_id *bodies, size_t count,
                                   const zoe_vec3 *torques);

/** Adds a force, N, on the centre of mass for the next tick only. */
ZOE_API zoe_status zoe_add_force(zoe_edits *edits, zoe_body_id id, zoe_vec3 force);

/** Adds a force, N, at a point of the world for the next tick only. */
ZOE_API zoe_status zoe_add_force_at(zoe_edits *edits, zoe_body_id id, zoe_vec3 force,
                                    zoe_position point);

/** Adds a torque, N m, for the next tick only. */
ZOE_API zoe_status zoe_add_torque(zoe_edits *edits, zoe_body_id id, zoe_vec3 torque);

/** Adds momentum, N s, at the centre of mass. */
ZOE_API zoe_status zoe_add_impulse(zoe_edits *edits, zoe_body_id id, zoe_vec3 impulse);

/** Adds momentum, N s, at a point of the world. */
ZOE_API zoe_status zoe_add_impulse_at(zoe_edits *edits, zoe_body_id id, zoe_vec3 impulse,
                                      zoe_position point);

/** Adds angular momentum, N m s. */
ZOE_API zoe_status zoe_add_spin_impulse(zoe_edits *edits, zoe_body_id id, zoe_vec3 impulse);

/** A blast. It strikes each dynamic body or particle that it reaches, at the nearest point of its
 * shape and away from `center`. Nothing gives shelter from it. */
typedef struct zoe_radial_impulse {
    uint32_t struct_size;
    uint32_t mask;       /**< It strikes the bodies whose category meets this. */
    zoe_position center; /**< In the world. */
    float radius;        /**< How far it reaches, m. */
    float impulse;       /**< That each body gets at the centre, N s. A negative one pulls. */
    float speed;         /**< Adds this times the body's mass to the impulse, m/s. */
    float falloff;       /**< The share that is lost, evenly, on the way to `radius`: 0 to 1. */
} zoe_radial_impulse;

/** A blast at the origin that fades to nothing in 1 m. It still needs an impulse or a speed. */
#define ZOE_RADIAL_IMPULSE_INIT \
    { sizeof(zoe_radial_impulse), UINT32_MAX, {0, 0, 0}, 1, 0, 0, 1 }

/** ZOE_RADIAL_IMPULSE_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_radial_impulse_init(zoe_radial_impulse *blast, size_t size);

/** Strikes and wakes the bodies that are in reach when the edit is made. */
ZOE_API zoe_status zoe_add_radial_impulse(zoe_edits *edits, const zoe_radial_impulse *blast);

/** Changes what moves a body. A body made static loses its velocity. */
ZOE_API zoe_status zoe_set_motion(zoe_edits *edits, zoe_body_id id, zoe_motion motion);

/** Changes a body's shape. It keeps its mass if it was given one, else its density. */
ZOE_API zoe_status zoe_set_shape(zoe_edits *edits, zoe_body_id id, const zoe_shape *shape);

/** A number in zoe_body_desc that zoe_set_property can change. */
typedef enum zoe_property {
    ZOE_PROPERTY_DENSITY = 0, /**< Also drops a mass that was given. */
    ZOE_PROPERTY_MASS = 1,
    ZOE_PROPERTY_FRICTION = 2,
    ZOE_PROPERTY_RESTITUTION = 3,
    ZOE_PROPERTY_ROLLING_RESISTANCE = 4,
    ZOE_PROPERTY_DRAG = 5,
    ZOE_PROPERTY_QUADRATIC_DRAG = 6,
    ZOE_PROPERTY_SPIN_DRAG = 7,
    ZOE_PROPERTY_GRAVITY_SCALE = 8,
    ZOE_PROPERTY_FALL_MULTIPLIER = 9
} zoe_property;

/** Changes a body's mass, its material or the way that it flies, in the units of zoe_body_desc. */
ZOE_API zoe_status zoe_set_property(zoe_edits *edits, zoe_body_id id, zoe_property property,
                                    float value);

/** Changes the velocity of a conveyor's skin, in the body's frame, m/s. */
ZOE_API zoe_status zoe_set_surface_velocity(zoe_edits *edits, zoe_body_id id, zoe_vec3 velocity);

/** Changes what a body collides with. */
ZOE_API zoe_status zoe_set_filter(zoe_edits *edits, zoe_body_id id, uint32_t category,
                                  uint32_t mask);

/** Puts a body in a group whose members never collide with each other; 0 for none. */
ZOE_API zoe_status zoe_set_group(zoe_edits *edits, zoe_body_id id, uint32_t group);

/** Makes a body solid only to what comes from one side, in its own frame; zeros for all sides. */
ZOE_API zoe_status zoe_set_one_way(zoe_edits *edits, zoe_body_id id, zoe_vec3 side);

/** Caps a body's speed, m/s, and its spin, rad/s. Either may be ZOE_UNLIMITED. */
ZOE_API zoe_status zoe_set_max_speed(zoe_edits *edits, zoe_body_id id, float max_speed,
                                     float max_spin);

/** Moves a body's centre of mass to a point of its own frame, or to its shape's if `center` is
 * NULL. The pose stays, and the new centre has the velocity that the old one had. */
ZOE_API zoe_status zoe_set_center_of_mass(zoe_edits *edits, zoe_body_id id, const zoe_vec3 *center);

/** Changes a body's inertia tensor, as zoe_body_desc gives it. The spin stays. */
ZOE_API zoe_status zoe_set_inertia(zoe_edits *edits, zoe_body_id id, zoe_vec3 inertia,
                                   zoe_vec3 products);

/** Makes a static or kinematic body a fluid, as zoe_body_desc gives it; or, with a density of 0,
 * no longer one. It wakes what is in it. */
ZOE_API zoe_status zoe_set_fluid(zoe_edits *edits, zoe_body_id id, float density, float drag,
                                 zoe_vec3 flow);

/** Replaces a body's zoe_lock bits. */
ZOE_API zoe_status zoe_set_locks(zoe_edits *edits, zoe_body_id id, uint32_t locks);

/** Replaces a body's zoe_body_flag bits. */
ZOE_API zoe_status zoe_set_flags(zoe_edits *edits, zoe_body_id id, uint32_t flags);

#ifdef __cplusplus
}
#endif
#endif
