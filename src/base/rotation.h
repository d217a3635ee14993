/* Between rotations and rotation vectors (axis times angle), without trigonometry: halve the angle
 * until a short series is exact to a float, then double it back. */
#ifndef ZOE_BASE_ROTATION_H
#define ZOE_BASE_ROTATION_H

#include "base/quad.h"

/* Half of a turn is taken to be at most this many radians about each axis. Long before that, a
 * float cannot tell which way the body ends up facing. */
#define WIDEST_HALF_TURN 0x1p29F

static inline quat quat_from_turn(vec3 turn) {
    vec3 half =
        v3_min(v3_max(v3_scale(turn, 0.5F), v3_all(-WIDEST_HALF_TURN)), v3_all(WIDEST_HALF_TURN));
    float square = v3_dot(half, half);
    uint32_t halvings = 0;
    for (; square > 0.125F; halvings++) {
        half = v3_scale(half, 0.5F);
        square *= 0.25F;
    }
    float sine = 1 + square * (-1.0F / 6 + square * (1.0F / 120 - square * (1.0F / 5040)));
    float cosine = 1 + square * (-0.5F + square * (1.0F / 24 - square * (1.0F / 720)));
    quat q = {half.x * sine, half.y * sine, half.z * sine, cosine};
    for (; halvings > 0; halvings--)
        q = quat_unit(quat_mul(q, q));
    return q;
}

ALWAYS_INLINE quad quad_from_turn(quad turn) {
    quad half = turn * 0.5F;
    float square = quad_dot(half, half);
    if (square > 0.125F) {
        const quat q = quat_from_turn(quad_xyz(turn));
        return quad_of_quat(&q);
    }
    const quad first = {-1.0F / 6, -1.0F / 6, -1.0F / 6, -0.5F};
    const quad second = {1.0F / 120, 1.0F / 120, 1.0F / 120, 1.0F / 24};
    const quad third = {1.0F / 5040, 1.0F / 5040, 1.0F / 5040, 1.0F / 720};
    return quad_with(half, 1) * (1.0F + square * (first + square * (second - square * third)));
}

/* For a rotation that only rounding has taken from unit length: one step of Newton's method. */
ALWAYS_INLINE quad quad_mended(quad q) {
    quad square = q * q;
    square += QUAD_SHUFFLE(square, 2, 3, 0, 1);
    return q * (1.5F - 0.5F * (square + QUAD_SHUFFLE(square, 1, 0, 3, 2)));
}

/* The shorter way round. */
static inline vec3 quat_to_turn(quat q) {
    if (q.w < 0)
        q = (quat){-q.x, -q.y, -q.z, -q.w};
    float scale = 2;
    for (uint32_t halvings = 0; q.w < 0.99F && halvings < 8; halvings++) {
        q = quat_unit((quat){q.x, q.y, q.z, q.w + 1});
        scale *= 2;
    }
    float square = v3_dot(quat_vector(q), quat_vector(q));
    float arcsine = 1 + square * (1.0F / 6 + square * (3.0F / 40 + square * (15.0F / 336)));
    return v3_scale(quat_vector(q), scale * arcsine);
}

#endif
