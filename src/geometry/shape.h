/* What the rest of the library knows of a shape. */
#ifndef ZOE_GEOMETRY_SHAPE_H
#define ZOE_GEOMETRY_SHAPE_H

#include "base/quad.h"

#include <zoetrope/body.h>
#include <zoetrope/shape.h>

typedef enum shape_form {
    FORM_CONVEX,   /* One core, grown by the shape's radius. */
    FORM_PARTS,    /* A tree of convex shapes. */
    FORM_TRIANGLES /* A tree of triangles. */
} shape_form;

typedef enum core_kind {
    CORE_POINT,
    CORE_SEGMENT,
    CORE_BOX,
    CORE_CYLINDER,
    CORE_HULL,
    CORE_TRIANGLE
} core_kind;

struct canvas;
struct placed_shape;
struct pool;
struct ray;
struct ray_cast;
struct ray_span;
struct triangle_walk;

/* All that tells one kind of shape from another. Each file in kinds/ defines one. */
typedef struct shape_class {
    shape_form form;
    core_kind core;   /* Of a convex form. */
    uint32_t motions; /* Bit m is set if a body of zoe_motion m may have this shape. */
    bool half_space;  /* Its core is a box that is endless but for its top, at y = 0. */
    bool soft;        /* See soft/soft_shape.h. */
    /* Checks a descriptor, and fills all of a new shape but its hash. */
    zoe_status (*build)(struct pool *owner, const zoe_shape_desc *desc, zoe_shape **shape);
    /* A box around the turned shape, relative to its origin. A tight one is worth its cost: each
     * false pair costs far more. */
    void (*bounds)(const zoe_shape *shape, const quat *rotation, quad_bounds *found);
    /* For a convex form: the stretch of a line, in the shape's frame, that is inside it. */
    struct ray_span (*span)(const struct ray *line, const zoe_shape *shape);
    /* For the other forms: reports the pieces that a ray hits. */
    void (*cast_ray)(struct ray_cast *cast, const struct placed_shape *target);
    /* For triangles: adds those of a leaf of the tree that the walk's probe reaches to its batch.
     */
    void (*open_leaf)(struct triangle_walk *walk, const uint32_t *ids, uint32_t count);
    void (*draw)(struct canvas *out, const zoe_shape *shape);
    /* Lets go of all that it holds, if that is not its parts, its source or its tree. */
    void (*release)(const zoe_shape *shape);
} shape_class;

/* A pool block. All is in the shape's own frame. */
struct zoe_shape {
    const shape_class *kind;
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
    bool slender;    /* Turning about one axis moves it far less than `sweep`. */
    bool has_materials; /* Its triangles do, or its source's. */
    bool two_sided;     /* Casts hit its triangles from behind too. */
    vec3 half_span;     /* Of a box about `center` that holds a solid. */
    float extent;       /* No point is further than this from the origin. */
    const struct hull *solid;
    const struct bvh *tree; /* Over the triangles of a mesh or the parts of a compound. */
    aabb bounds;
    zoe_shape_desc desc; /* What makes this shape again. Its arrays are in the shape's block. */
};

static inline bool allows_motion(const zoe_shape *shape, uint32_t motion) {
    return shape->kind->motions >> motion & 1;
}

static inline bool is_sphere(const zoe_shape *shape) {
    return shape->kind->form == FORM_CONVEX && shape->kind->core == CORE_POINT;
}

static inline bool is_compound(const zoe_shape *shape) {
    return shape->kind->form == FORM_PARTS;
}

static inline bool is_made_of_triangles(const zoe_shape *shape) {
    return shape->kind->form == FORM_TRIANGLES;
}

static inline bool is_soft(const zoe_shape *shape) {
    return shape->kind->soft;
}

static inline bool is_pose(const zoe_shape *shape) {
    return is_soft(shape) && shape->desc.source;
}

/* As callers know it: for a pose, the shape at rest. */
static inline const zoe_shape *shape_at_rest(const zoe_shape *shape) {
    return is_pose(shape) ? shape->desc.source : shape;
}

/* The shape that holds its arrays: the source of a scaled one, or else itself. */
static inline const zoe_shape *unscaled(const zoe_shape *shape) {
    return shape->desc.source ? shape->desc.source : shape;
}

/* Whether a shape has a finite volume: all but planes, meshes, height fields and soft shapes. */
static inline bool is_solid(const zoe_shape *shape) {
    return allows_motion(shape, ZOE_MOTION_DYNAMIC);
}

/* A capsule that belongs to no pool, for a query to hold on its stack. It has no mass or hash. */
zoe_shape zoe__bare_capsule(float radius, float half_height, float reach);

/* How far a plane's bounds reach: finite, but past every position. */
#define UNBOUNDED 1e12F

/* A box around the turned shape, relative to its origin. */
aabb zoe__shape_bounds(const zoe_shape *shape, quat rotation);

static inline void zoe__find_shape_bounds(const zoe_shape *shape, const quat *rotation,
                                          quad_bounds *found) {
    shape->kind->bounds(shape, rotation, found);
}

/* How far a turned solid reaches from its centre of mass along a unit direction. */
float zoe__reach_along(const zoe_shape *shape, quat rotation, vec3 direction);

/* A box around a turned box. */
aabb zoe__turn_bounds(aabb box, quat rotation);

#endif
