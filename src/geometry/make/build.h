/* What the makers of the several kinds of shape share. */
#ifndef ZOE_GEOMETRY_MAKE_BUILD_H
#define ZOE_GEOMETRY_MAKE_BUILD_H

#include "base/error.h"
#include "base/pool.h"
#include "geometry/shape.h"
#include "geometry/wide.h"

enum {
    STATIC_ONLY = 1 << ZOE_MOTION_STATIC,
    LEVEL_MOTIONS = STATIC_ONLY | 1 << ZOE_MOTION_KINEMATIC,
    SOLID_MOTIONS = LEVEL_MOTIONS | 1 << ZOE_MOTION_DYNAMIC
};

#define PI_DOUBLE 3.14159265358979323846

/* -0 and 0 must make the same shape. */
static inline float fold_zero(float x) {
    return x + 0.0F;
}
static inline vec3 v3_fold_zero(vec3 a) {
    return v3_add(a, v3_all(0));
}

/* Room in a shape's block for an array, keeping the next one aligned for four floats. */
static inline size_t padded(size_t size) {
    return (size + 15) / 16 * 16;
}

/* Takes the next array from a shape's block. */
static inline void *carve(char **next, size_t size) {
    void *taken = *next;
    *next += padded(size);
    return taken;
}

/* A blank shape followed by `room` bytes, the first of which is put in `next`; or NULL. */
zoe_shape *zoe__blank_shape(pool *owner, zoe_shape_type type, size_t room, char **next);
/* The same with no room. */
zoe_status zoe__plain_shape(pool *owner, zoe_shape_type type, zoe_shape **shape);

/* For a shape that is its own mirror image along each axis, and whose bounding radius is set. */
static inline void set_even_bounds(zoe_shape *shape, vec3 half) {
    shape->bounds = (aabb){v3_neg(half), half};
    shape->extent = shape->bounding_radius;
}

zoe_status zoe__check_size(const char *field, float size, float least);
/* Too few is a bad argument; too many passes a limit. */
zoe_status zoe__check_count(const char *field, uint64_t count, uint32_t least, uint32_t most);
zoe_status zoe__check_points(const zoe_shape_desc *desc, uint32_t least, uint32_t most);

/* shape.c: a whole shape, hash and all, from a full descriptor of a known type. */
zoe_status zoe__make_shape(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape);
/* scale.c: zoe_shape_create_scaled. The result may be a shape that exists already, retained. */
zoe_status zoe__scale_shape(pool *owner, const zoe_shape *source, vec3 scale, zoe_shape **shape);

/* materials.c: checks a part's or a triangle's own values, and makes each negative one -1. */
zoe_status zoe__admit_surface(float *friction, float *restitution);
/* For a mesh or a height field whose counts have been checked. */
zoe_status zoe__check_materials(const zoe_shape_desc *desc);
size_t zoe__material_room(const zoe_shape_desc *desc);
/* Copies checked materials into that much of the shape's block. */
void zoe__keep_materials(const zoe_shape_desc *desc, char **next, zoe_shape *shape);

/* How mass is spread: the integral of r r^T. */
typedef struct spread {
    double at[3][3];
} spread;

void zoe__add_spread(spread *total, dvec3 v, double weight);
/* Sets the moments and axes from the spread of 1 kg about its centre. */
void zoe__set_inertia(zoe_shape *shape, spread s);

#endif
