/* Every formula is worked in doubles and rounded once. Arguments come in through `given` and
 * results leave through `result`, whose volatile accesses keep the arithmetic between the two
 * changes of floating-point mode. */
#include "base/exact_math.h"
#include "base/float_mode.h"

#include <zoetrope/motion.h>

#define ENDLESS ((double)INFINITY)

static double given(float x) {
    volatile float held = x;
    return (double)held;
}

/* Processors disagree about the sign of a NaN that they make. */
static float result(double x) {
    volatile float held = isnan(x) ? __builtin_nanf("") : (float)x;
    return held;
}

static double height_at(double speed, double gravity, double time) {
    return (speed - gravity * time / 2) * time;
}

/* `speed` is delivered over `duration`. */
static double rise(double speed, double gravity, double duration) {
    if (gravity <= 0)
        return ENDLESS;
    double left = speed - gravity * duration;
    return left <= 0 ? 0 : speed * left / (2 * gravity);
}

/* Something divided by a pull or a drag, without which it has no end. */
static double over_positive(double above, double below) {
    return below <= 0 ? ENDLESS : above / below;
}

float zoe_jump_height_at(float speed, float gravity, float time) {
    DEFAULT_FLOAT_MODE();
    return result(height_at(given(speed), given(gravity), given(time)));
}

float zoe_jump_apex_time(float speed, float gravity) {
    DEFAULT_FLOAT_MODE();
    return result(over_positive(given(speed) < 0 ? 0 : given(speed), given(gravity)));
}

float zoe_jump_apex_height(float speed, float gravity) {
    return zoe_impulse_rise(speed, 1, gravity);
}

float zoe_jump_gravity(float height, float apex_time) {
    DEFAULT_FLOAT_MODE();
    double time = given(apex_time);
    return result(2 * given(height) / (time * time));
}

float zoe_jump_speed(float height, float apex_time) {
    DEFAULT_FLOAT_MODE();
    return result(2 * given(height) / given(apex_time));
}

zoe_jump zoe_jump_design(float height, float apex_time) {
    return (zoe_jump){zoe_jump_gravity(height, apex_time), zoe_jump_speed(height, apex_time)};
}

float zoe_jump_speed_for_height(float height, float gravity) {
    DEFAULT_FLOAT_MODE();
    return result(sqrt(2 * given(gravity) * given(height)));
}

float zoe_jump_time_for_height(float height, float gravity) {
    DEFAULT_FLOAT_MODE();
    return result(sqrt(over_positive(2 * given(height), given(gravity))));
}

zoe_air_time zoe_jump_air_time(float apex_time, float fall_multiplier) {
    DEFAULT_FLOAT_MODE();
    double up = given(apex_time);
    double multiplier = given(fall_multiplier);
    double down = multiplier <= 0 ? ENDLESS : up / sqrt(multiplier);
    return (zoe_air_time){result(up), result(down), result(up + down)};
}

float zoe_jump_height_with_fall(float speed, float gravity, float fall_multiplier, float time) {
    DEFAULT_FLOAT_MODE();
    double v = given(speed);
    double g = given(gravity);
    double t = given(time);
    double climb = v * g > 0 ? v / g : 0; /* How long it moves against gravity. */
    if (t <= climb)
        return result(height_at(v, g, t));
    return result(height_at(v, g, climb) +
                  height_at(climb > 0 ? 0 : v, g * given(fall_multiplier), t - climb));
}

float zoe_impulse_speed(float impulse, float mass) {
    return zoe_force_speed(impulse, mass, 1);
}

float zoe_force_speed(float force, float mass, float duration) {
    DEFAULT_FLOAT_MODE();
    return result(given(force) * given(duration) / given(mass));
}

float zoe_impulse_rise(float impulse, float mass, float gravity) {
    return zoe_thrust_rise(impulse, mass, gravity, 0);
}

float zoe_thrust_rise(float impulse, float mass, float gravity, float duration) {
    DEFAULT_FLOAT_MODE();
    return result(rise(given(impulse) / given(mass), given(gravity), given(duration)));
}

float zoe_decay_factor(float rate, float duration) {
    DEFAULT_FLOAT_MODE();
    return result(-zoe__expm1(-given(rate) * given(duration)));
}

static vec3 scaled(vec3 v, double factor) {
    return v3(result(given(v.x) * factor), result(given(v.y) * factor),
              result(given(v.z) * factor));
}

zoe_vec3 zoe_drag_step(zoe_vec3 velocity, float drag, float duration) {
    DEFAULT_FLOAT_MODE();
    return scaled(velocity, zoe__exp(-given(drag) * given(duration)));
}

zoe_vec3 zoe_quadratic_drag_step(zoe_vec3 velocity, float quadratic_drag, float duration) {
    DEFAULT_FLOAT_MODE();
    dvec3 v = {given(velocity.x), given(velocity.y), given(velocity.z)};
    double speed = sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
    return scaled(velocity, 1 / (1 + given(quadratic_drag) * speed * given(duration)));
}

float zoe_terminal_speed(float gravity, float drag) {
    DEFAULT_FLOAT_MODE();
    return result(over_positive(given(gravity), given(drag)));
}

float zoe_quadratic_terminal_speed(float gravity, float quadratic_drag) {
    DEFAULT_FLOAT_MODE();
    return result(sqrt(over_positive(given(gravity), given(quadratic_drag))));
}

static void fly(double *position, float *velocity, float gravity, double duration) {
    *velocity = result(given(*velocity) + given(gravity) * duration);
    double next = *position + given(*velocity) * duration;
    volatile double held = isnan(next) ? __builtin_nan("") : next;
    *position = held;
}

zoe_projectile zoe_projectile_step(zoe_projectile projectile, zoe_vec3 gravity, float drag,
                                   float duration) {
    DEFAULT_FLOAT_MODE();
    projectile.velocity = zoe_drag_step(projectile.velocity, drag, duration);
    fly(&projectile.position.x, &projectile.velocity.x, gravity.x, given(duration));
    fly(&projectile.position.y, &projectile.velocity.y, gravity.y, given(duration));
    fly(&projectile.position.z, &projectile.velocity.z, gravity.z, given(duration));
    return projectile;
}
