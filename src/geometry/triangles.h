/* The triangles of a mesh or a height field. Neither knows which triangles are neighbours: contacts
 * do not need it, so unwelded meshes work as well as any. */
#ifndef ZOE_GEOMETRY_TRIANGLES_H
#define ZOE_GEOMETRY_TRIANGLES_H

#include "geometry/shape.h"
#include "geometry/tree/bvh.h"

enum {
    BATCH_TRIANGLES = 32
};

typedef struct triangle {
    vec3 corners[3];
    uint32_t index;
} triangle;

typedef struct triangle_walk {
    const zoe_shape *shape;
    uint32_t count; /* In `batch`. */
    triangle batch[BATCH_TRIANGLES];
    bvh_walk boxes;
} triangle_walk;

static inline aabb triangle_bounds(const triangle *t) {
    return (aabb){v3_min(t->corners[0], v3_min(t->corners[1], t->corners[2])),
                  v3_max(t->corners[0], v3_max(t->corners[1], t->corners[2]))};
}

/* Whether a triangle is too thin to have a normal. */
bool zoe__is_degenerate(const triangle *t);

static inline void start_triangles(triangle_walk *walk, const zoe_shape *shape, bvh_probe probe) {
    walk->shape = shape;
    walk->count = 0;
    bvh_start(&walk->boxes, shape->tree, probe);
}

/* Fills `batch` with the next few triangles whose boxes the probe reaches. False at the end. */
bool zoe__next_triangles(triangle_walk *walk);

#endif
