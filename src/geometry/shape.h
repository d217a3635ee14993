/* What the rest of the library knows of a shape. */
#ifndef ZOE_GEOMETRY_SHAPE_H
#define ZOE_GEOMETRY_SHAPE_H

#include "base/quad.h"

#include <zoetrope/body.h>
#include <zoetrope/shape.h>

/* A pool block. All is in the shape's own frame. */
struct zoe_shape {
    uint32_t type;         /* A zoe_shape_type. */
    uint32_t motions;      /* Bit m is set if a body of zoe_motion m may have this shape. */
    uint64_t hash;         /* Of the content. */
    vec3 half_extents;     /* Of a box. A capsule's or cylinder's half height is its y. */
    float radius;          /* Of a sphere or a capsule. */
    vec3 center;           /* Of mass. */
    float bounding_radius; /* No point is further than this from `center`. */
    float sweep;     /* The most that turning by a radian can bring the surface nearer anything:
                        0 for a sphere, a capsule's half height, `bounding_radius` for most. */
    float thickness; /* About half the least width; FLT_MAX for level geometry. */
    float volume;    /* Each part of a compound counts times its relative density. */
    vec3 inertia;    /* Principal moments for a mass of 1 kg. */
    quat axes;       /* Turns the principal axes into the shape's frame. */
    bool flat;       /* It has flat faces or straight sides, so a resting manifold can be kept. */
    float extent;    /* No point is further than this from the origin. */
    const struct hull *solid;
    const struct bvh *tree; /* Over the triangles of a mesh or the parts of a compound. */
    aabb bounds;
    zoe_shape_desc desc; /* What makes this shape again. Its arrays are in the shape's block. */
};

/* Whether a shape has a finite volume: all but planes, meshes and height fields. */
static inline bool is_solid(const zoe_shape *shape) {
    return shape->motions >> ZOE_MOTION_DYNAMIC & 1;
}

/* How far a plane's bounds reach: finite, but past every position. */
#define UNBOUNDED 1e12F

/* A box around the turned shape, relative to its origin. */
aabb zoe__shape_bounds(const zoe_shape *shape, quat rotation);
void zoe__find_shape_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found);

/* How far a turned solid reaches from its centre of mass along a unit direction. */
float zoe__reach_along(const zoe_shape *shape, quat rotation, vec3 direction);

/* A box around a turned box. */
aabb zoe__turn_bounds(aabb box, quat rotation);

#endif
