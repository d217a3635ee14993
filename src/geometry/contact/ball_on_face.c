/* A ball that stays over one face of a box, or over a plane. That is the commonest pair after two
 * balls, and needs neither a search nor the rules for seams. */
#include "geometry/contact/ball_on_face.h"

#include "geometry/pieces.h"

/* The face's outward normal in the box's frame, and the height over it of a point that is at least
 * `inset` within its edges. Returns 0 or less if there is no such face. */
static float height_over_face(const zoe_shape *box, dvec3 at, float inset, vec3 *face) {
    *face = v3(0, 1, 0);
    if (box->kind->half_space)
        return (float)at.y;
    const vec3 out =
        d3_round(d3_sub((dvec3){fabs(at.x), fabs(at.y), fabs(at.z)}, d3(box->half_extents)));
    /* With vector masks here, clang 14 never finishes compiling for WebAssembly. */
    const bool x = out.x > -inset;
    const bool y = out.y > -inset;
    const bool z = out.z > -inset;
    *face = v3(x ? signed_like(1, (float)at.x) : 0, y ? signed_like(1, (float)at.y) : 0,
               z ? signed_like(1, (float)at.z) : 0);
    return x + y + z > 1 ? 0 : v3_largest(out);
}

bool zoe__meet_ball_on_face(const shape_pair *pair, bool ball_is_a, manifold_fn emit,
                            void *context) {
    const placed_shape *ball = ball_is_a ? &pair->a : &pair->b;
    const placed_shape *box = ball_is_a ? &pair->b : &pair->a;
    const float radius = ball->shape->radius;
    const float distance = v3_length(pair->travel);
    vec3 face;
    const float height = height_over_face(box->shape, position_in(box, ball->position),
                                          distance + resting_slop(radius), &face);
    if (!(height > 0))
        return false;
    const float gap = height - radius;
    if (gap > pair->margin + distance)
        return true;
    const vec3 up = quat_rotate(box->rotation, face);
    const vec3 normal = ball_is_a ? v3_neg(up) : up;
    const float closing = -v3_dot(pair->travel, normal);
    const float thickness = min_f(radius, box->shape->thickness);
    const bool strikes =
        is_fast(distance, thickness) && gap > tolerance_for(thickness) && closing > gap;
    manifold made = blank_manifold(normal, strikes ? gap / closing : 0);
    cloud point;
    point.count = 0;
    cloud_add(&point, v3_scale(up, strikes ? -radius : -radius - gap / 2), gap);
    const vec3 center =
        ball_is_a ? v3_all(0)
                  : v3_step(dv3_sub(pair->b.position, pair->a.position), pair->travel, made.time);
    emit_cloud(&point, 1, center, &made, emit, context);
    return true;
}
