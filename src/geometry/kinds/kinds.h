/* The kinds of shape, and what several of them share. */
#ifndef ZOE_GEOMETRY_KINDS_KINDS_H
#define ZOE_GEOMETRY_KINDS_KINDS_H

#include "geometry/cast/ray.h"
#include "geometry/make/build.h"
#include "geometry/triangulate.h"

/* A row for each kind: its zoe_shape_type, and the file in this folder that defines its class. */
#define SHAPE_KINDS(X)                    \
    X(ZOE_SHAPE_SPHERE, sphere)           \
    X(ZOE_SHAPE_CAPSULE, capsule)         \
    X(ZOE_SHAPE_BOX, box)                 \
    X(ZOE_SHAPE_PLANE, plane)             \
    X(ZOE_SHAPE_CYLINDER, cylinder)       \
    X(ZOE_SHAPE_HULL, hull)               \
    X(ZOE_SHAPE_COMPOUND, compound)       \
    X(ZOE_SHAPE_MESH, mesh)               \
    X(ZOE_SHAPE_HEIGHTFIELD, heightfield) \
    X(ZOE_SHAPE_SCALED, scaled)

#define DECLARE_CLASS(type, name) extern const shape_class zoe__##name##_class;
SHAPE_KINDS(DECLARE_CLASS)

/* bounds.c: around a box of `half_extents` grown by `radius`; and around the shape's own bounds. */
void zoe__rounded_box_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found);
void zoe__loose_bounds(const zoe_shape *shape, const quat *rotation, quad_bounds *found);

/* capsule.c, since a sphere is a capsule of no height. */
zoe_status zoe__build_round(pool *owner, const zoe_shape_desc *desc, float half_height,
                            zoe_shape **shape);
void zoe__draw_round(canvas *out, const zoe_shape *shape);

/* mesh.c, since a soft shape's surface is a mesh. */
void zoe__cast_at_mesh(ray_cast *cast, const placed_shape *target);
void zoe__batch_mesh_leaf(triangle_walk *walk, const uint32_t *ids, uint32_t count);
void zoe__draw_mesh(canvas *out, const zoe_shape *shape);

/* triangles.c: gives a shape a tree over the items, and lets the items go; also the shape, if that
 * fails. Either may be NULL for lack of memory. With no items, the error is `if_empty`. */
zoe_status zoe__finish_level(pool *owner, zoe_shape *made, bvh_item *items, uint32_t count,
                             uint32_t leaf_size, const char *if_empty, zoe_shape **shape);
/* Gives it a tree that exists, and the sizes that follow. */
void zoe__set_level_tree(zoe_shape *shape, const bvh *tree);

#endif
