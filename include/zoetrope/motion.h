/* Motion in a designer's terms: jumps from their height and duration, pushes, and drag.
 *
 * These are pure functions that need no world, give the same bits everywhere and may be called on
 * any thread. Heights and speeds are upward; a scalar `gravity` is the downward pull, so positive.
 * Units are metres, seconds and kilograms. Arguments that have no answer give NaN or infinity. */
#ifndef ZOETROPE_MOTION_H
#define ZOETROPE_MOTION_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The pull of the Earth, m/s^2: that of a world with the default settings. */
#define ZOE_EARTH_GRAVITY 9.81F

/** The height at `time` after a launch at `speed`: v t - g t^2 / 2. */
ZOE_API float zoe_jump_height_at(float speed, float gravity, float time);

/** The time to the apex: v / g. Infinite if `gravity` <= 0; else 0 for a downward launch. */
ZOE_API float zoe_jump_apex_time(float speed, float gravity);

/** The apex's height: v^2 / 2g. Infinite if `gravity` <= 0; else 0 for a downward launch. */
ZOE_API float zoe_jump_apex_height(float speed, float gravity);

/** The gravity under which a jump peaks at `height` after `apex_time`: 2h / t^2. */
ZOE_API float zoe_jump_gravity(float height, float apex_time);

/** The launch speed of that jump: 2h / t. */
ZOE_API float zoe_jump_speed(float height, float apex_time);

/** What makes a jump. */
typedef struct zoe_jump {
    float gravity; /**< m/s^2. */
    float speed;   /**< At the launch, m/s. */
} zoe_jump;

/** zoe_jump_gravity and zoe_jump_speed together. */
ZOE_API zoe_jump zoe_jump_design(float height, float apex_time);

/** The launch speed that reaches `height` under `gravity`: sqrt(2 g h). */
ZOE_API float zoe_jump_speed_for_height(float height, float gravity);

/** The time that this takes: sqrt(2h / g). Infinite if `gravity` <= 0. */
ZOE_API float zoe_jump_time_for_height(float height, float gravity);

/** How long a jump lasts, in seconds, until it is back at the height of its launch. */
typedef struct zoe_air_time {
    float up, down, total;
} zoe_air_time;

/** The air time when gravity is `fall_multiplier` times as strong on the way down: t up and
 * t / sqrt(m) down. The fall is endless if `fall_multiplier` <= 0. */
ZOE_API zoe_air_time zoe_jump_air_time(float apex_time, float fall_multiplier);

/** zoe_jump_height_at, with gravity multiplied while the body moves along it. */
ZOE_API float zoe_jump_height_with_fall(float speed, float gravity, float fall_multiplier,
                                        float time);

/** The change of speed from an impulse, N s: J / mass. */
ZOE_API float zoe_impulse_speed(float impulse, float mass);

/** The change of speed from a force, N, that acts for `duration`: F dt / mass. */
ZOE_API float zoe_force_speed(float force, float mass, float duration);

/** How high an upward impulse throws a body from rest. Infinite if `gravity` <= 0. */
ZOE_API float zoe_impulse_rise(float impulse, float mass, float gravity);

/** How high it rises if the same impulse is delivered steadily over `duration`, while gravity
 * pulls: dv (dv - g T) / 2g, or 0 if the push is too weak to lift it. */
ZOE_API float zoe_thrust_rise(float impulse, float mass, float gravity, float duration);

/** The share of a quantity that decay at `rate`, 1/s, removes in `duration`: 1 - exp(-k dt). Use
 * it as the fraction of a smoothing step that must not depend on the frame rate. */
ZOE_API float zoe_decay_factor(float rate, float duration);

/** A velocity, relative to the wind, after `duration` of a body's `drag`: v exp(-k dt). */
ZOE_API zoe_vec3 zoe_drag_step(zoe_vec3 velocity, float drag, float duration);

/** The same for a body's `quadratic_drag`: v / (1 + k |v| dt). */
ZOE_API zoe_vec3 zoe_quadratic_drag_step(zoe_vec3 velocity, float quadratic_drag, float duration);

/** The speed at which `drag` balances gravity: g / k. Infinite if `drag` <= 0. */
ZOE_API float zoe_terminal_speed(float gravity, float drag);

/** The same for `quadratic_drag`: sqrt(g / k). Infinite if `quadratic_drag` <= 0. */
ZOE_API float zoe_quadratic_terminal_speed(float gravity, float quadratic_drag);

/** A point in flight. */
typedef struct zoe_projectile {
    zoe_position position;
    zoe_vec3 velocity;
    uint32_t reserved; /**< Unused: it stands where padding would. */
} zoe_projectile;

/** One step of flight: drag, then gravity, then position. The position moves by the new velocity,
 * so a path lies g t dt / 2 below the parabola; short steps approach the path of a free body. */
ZOE_API zoe_projectile zoe_projectile_step(zoe_projectile projectile, zoe_vec3 gravity, float drag,
                                           float duration);

#ifdef __cplusplus
}
#endif
#endif
