/* Shapes. A shape is immutable and known by its content: two made from the same numbers are
 * interchangeable. Any thread may make one, also while the engine ticks. */
#ifndef ZOETROPE_SHAPE_H
#define ZOETROPE_SHAPE_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The least radius or half extent, in metres. */
#define ZOE_MIN_SIZE 1e-4F
/** The largest radius, half extent or local coordinate, in metres. */
#define ZOE_MAX_SIZE 1e6F

/** The kinds of shape. */
typedef enum zoe_shape_type {
    ZOE_SHAPE_SPHERE = 0,
    ZOE_SHAPE_CAPSULE = 1,
    ZOE_SHAPE_BOX = 2,
    ZOE_SHAPE_PLANE = 3
} zoe_shape_type;

/** A ball about the origin. */
ZOE_API zoe_status zoe_shape_create_sphere(zoe_engine *engine, float radius, zoe_shape **shape);

/** All within `radius` of the segment from -half_height to half_height on the y axis. */
ZOE_API zoe_status zoe_shape_create_capsule(zoe_engine *engine, float radius, float half_height,
                                            zoe_shape **shape);

/** A box about the origin. */
ZOE_API zoe_status zoe_shape_create_box(zoe_engine *engine, zoe_vec3 half_extents,
                                        zoe_shape **shape);

/** The half-space below y = 0, for static bodies. */
ZOE_API zoe_status zoe_shape_create_plane(zoe_engine *engine, zoe_shape **shape);

/** Keeps a shape and returns it. Edits and worlds keep those they use. NULL is ignored. */
ZOE_API zoe_shape *zoe_shape_retain(const zoe_shape *shape);

/** Lets a shape go, on any thread. NULL is ignored. */
ZOE_API void zoe_shape_release(zoe_shape *shape);

/** A hash of the shape's content, the same on every machine and in every release. */
ZOE_API uint64_t zoe_shape_hash(const zoe_shape *shape);

#ifdef __cplusplus
}
#endif
#endif
