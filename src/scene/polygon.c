/* Ear clipping, as seen along the axis that the polygon faces most. */
#include "scene/polygon.h"

#include <math.h>
#include <string.h>

typedef struct outline {
    zoe_vec3 *corners;
    size_t count;
    size_t axis;
    double facing; /* Has the sign of the turn at a convex corner. */
} outline;

static double step(zoe_vec3 from, zoe_vec3 to, size_t axis) {
    return axis % 3 == 0   ? (double)to.x - from.x
           : axis % 3 == 1 ? (double)to.y - from.y
                           : (double)to.z - from.z;
}

static double turn_about(size_t axis, zoe_vec3 a, zoe_vec3 b, zoe_vec3 c) {
    return step(a, b, axis + 1) * step(a, c, axis + 2) -
           step(a, b, axis + 2) * step(a, c, axis + 1);
}

static double turn(const outline *shape, zoe_vec3 a, zoe_vec3 b, zoe_vec3 c) {
    return shape->facing * turn_about(shape->axis, a, b, c);
}

/* Positive if the way from a to b goes on to c, and not back. */
static double onward(const outline *shape, zoe_vec3 a, zoe_vec3 b, zoe_vec3 c) {
    const size_t u = shape->axis + 1;
    return step(a, b, u) * step(b, c, u) + step(a, b, u + 1) * step(b, c, u + 1);
}

static bool coincide(const outline *shape, zoe_vec3 a, zoe_vec3 b) {
    return onward(shape, a, b, a) == 0;
}

/* A corner on the very edge of the triangle spoils it too. One in the same place as a corner of the
 * triangle does not: that is how an outline reaches a hole. */
static bool is_ear(const outline *shape, zoe_vec3 a, zoe_vec3 b, zoe_vec3 c) {
    if (turn(shape, a, b, c) < 0)
        return false;
    for (size_t i = 0; i < shape->count; i++) {
        const zoe_vec3 p = shape->corners[i];
        if (turn(shape, c, a, p) >= 0 && turn(shape, a, b, p) >= 0 && turn(shape, b, c, p) >= 0 &&
            !coincide(shape, p, a) && !coincide(shape, p, b) && !coincide(shape, p, c))
            return false;
    }
    return turn(shape, a, b, c) > 0;
}

/* A repeated corner, or the tip of a part with no width. */
static bool is_spike(const outline *shape, zoe_vec3 a, zoe_vec3 b, zoe_vec3 c) {
    return turn(shape, a, b, c) == 0 && onward(shape, a, b, c) <= 0;
}

typedef bool corner_test(const outline *shape, zoe_vec3 a, zoe_vec3 b, zoe_vec3 c);

/* Takes off the first corner from `*at` on that passes the test. */
static bool clip(outline *shape, corner_test *passes, size_t *at, zoe_vec3 *triangle) {
    for (size_t tried = 0; tried < shape->count; tried++) {
        const size_t tip = (*at + tried) % shape->count;
        for (size_t k = 0; k < 3; k++)
            triangle[k] = shape->corners[(tip + shape->count - 1 + k) % shape->count];
        if (passes(shape, triangle[0], triangle[1], triangle[2])) {
            shape->count--;
            memmove(shape->corners + tip, shape->corners + tip + 1,
                    (shape->count - tip) * sizeof *triangle);
            *at = tip;
            return true;
        }
    }
    return false;
}

zoe_status zoe__scene_cut_polygon(zoe_vec3 *corners, size_t count, zoe_vec3 *triangles) {
    outline shape = {.corners = corners, .count = count};
    for (size_t axis = 0; axis < 3; axis++) {
        double area = 0;
        for (size_t i = 2; i < count; i++)
            area += turn_about(axis, corners[0], corners[i - 1], corners[i]);
        if (fabs(area) > fabs(shape.facing))
            shape = (outline){corners, count, axis, area};
    }
    shape.facing = copysign(1, shape.facing);
    double reach = 0; /* Squared. */
    for (size_t i = 1; i < count; i++)
        reach = fmax(reach, -onward(&shape, corners[0], corners[i], corners[0]));
    for (size_t at = 1; shape.count > 3; triangles += 3)
        if (!clip(&shape, is_spike, &at, triangles) && !clip(&shape, is_ear, &at, triangles))
            break;
    /* What is left may go round backwards only as a sliver that rounding made, or as half of a
     * twisted quad. */
    for (size_t i = 2; i < shape.count; i++) {
        if (count > 4 && turn(&shape, corners[0], corners[i - 1], corners[i]) < -1e-5 * reach)
            return REFUSE(NULL,
                          "a face of %zu corners crosses or touches itself, near (%g, %g, %g)",
                          count, (double)corners[i].x, (double)corners[i].y, (double)corners[i].z);
        *triangles++ = corners[0];
        *triangles++ = corners[i - 1];
        *triangles++ = corners[i];
    }
    return ZOE_OK;
}
