/* Convex shapes in a frame that a pair shares. The frame's origin is at the smaller shape, so float
 * is as exact there as that shape needs, wherever in the world the pair is.
 *
 * Each shape is a core grown by a radius: a sphere's core is a point and a capsule's a segment. */
#ifndef ZOE_GEOMETRY_CONVEX_CONVEX_H
#define ZOE_GEOMETRY_CONVEX_CONVEX_H

#include "geometry/convex/cloud.h"
#include "geometry/convex/hull.h"

typedef struct convex {
    core_kind kind;
    float radius;
    float thickness;
    vec3 half; /* A box's half extents. A segment has only y; a cylinder's radius is x. */
    vec3 origin;
    mat3 axes; /* A triangle keeps its corners here, relative to `origin`. */
    const hull *solid;
} convex;

enum {
    FEATURE_POINTS = 32
};

_Static_assert(CLOUD_POINTS >= 2 * FEATURE_POINTS + 8, "the overlap of two faces fits a cloud");

/* The vertex, edge or face of a core that looks most in some direction. */
typedef struct feature {
    uint32_t count;
    bool partial; /* More of a hull than this face is nearly level with it. */
    vec3 normal;  /* Of a face, whose points run counter-clockwise about it. */
    float offset; /* Of a face's plane, along its normal. */
    vec3 points[FEATURE_POINTS];
} feature;

/* The direction that best parts two shapes. */
typedef struct separation {
    vec3 normal; /* Unit, from a to b. */
    float gap;
    vec3 point;    /* Midway between the surfaces. Not set for two boxes. */
    uint32_t axis; /* For two boxes: which of their fifteen axes. */
} separation;

static inline bool is_round(core_kind kind) {
    return kind <= CORE_SEGMENT || kind == CORE_CYLINDER;
}

static inline float signed_like(float size, float sign) {
    return sign < 0 ? -size : size;
}

static inline vec3 mat3_column(const mat3 *m, uint32_t axis) {
    vec3 column;
    __builtin_memcpy(&column, (const char *)m + axis * sizeof column, sizeof column);
    return column;
}

static inline vec3 convex_point(const convex *shape, vec3 local) {
    const mat3 *m = &shape->axes;
    return v3_add(v3_step(shape->origin, m->x, local.x),
                  v3_step(v3_scale(m->y, local.y), m->z, local.z));
}

static inline convex convex_triangle(const vec3 *corners) {
    return (convex){
        .kind = CORE_TRIANGLE, .thickness = FLT_MAX, .axes = {corners[0], corners[1], corners[2]}};
}

/* Some point well inside. */
static inline vec3 middle_of(const convex *shape) {
    if (shape->kind == CORE_HULL)
        return convex_point(shape, shape->solid->middle);
    if (shape->kind != CORE_TRIANGLE)
        return shape->origin;
    return convex_point(shape, v3_all(1.0F / 3));
}

/* A point of the core that is furthest along `direction`, which need not be unit. */
ALWAYS_INLINE vec3 core_support(const convex *shape, vec3 direction) {
    if (shape->kind == CORE_POINT)
        return shape->origin;
    vec3 d = mat3_unapply(&shape->axes, direction);
    vec3 half = shape->half;
    switch (shape->kind) {
    case CORE_HULL:
        return convex_point(shape, shape->solid->vertices[hull_furthest(shape->solid, d)]);
    case CORE_TRIANGLE:
        return v3_add(shape->origin, mat3_column(&shape->axes, largest_axis(d)));
    case CORE_CYLINDER: {
        vec3 rim = v3_scale(v3_unit_or(v3(d.x, 0, d.z), v3(1, 0, 0)), half.x);
        return convex_point(shape, v3(rim.x, copysignf(half.y, d.y), rim.z));
    }
    default:
        return convex_point(
            shape, v3(copysignf(half.x, d.x), copysignf(half.y, d.y), copysignf(half.z, d.z)));
    }
}

/* How far the shape reaches along a unit direction. */
static inline float convex_reach(const convex *shape, vec3 direction) {
    return v3_dot(core_support(shape, direction), direction) + shape->radius;
}

/* A length too small to matter to a pair, by the thickness of the thinner. */
static inline float tolerance_for(float thickness) {
    return min_f(1e-3F * thickness, 1e-3F);
}

static inline float pair_tolerance(const convex *a, const convex *b) {
    return tolerance_for(min_f(a->thickness, b->thickness));
}

/* How deep a shape may lie in a surface and still count as resting on it. */
static inline float resting_slop(float thickness) {
    return min_f(clamp_f(0.01F * thickness, 1e-3F, 1e-2F), 0.25F * thickness);
}

/* convex.c */

/* A sphere, capsule, box, cylinder or hull. */
void zoe__make_convex(const zoe_shape *shape, vec3 origin, quat rotation, convex *made);
/* Any of those or a plane, in a frame with the world's axes whose origin is at `center`. Only what
 * matters to something within `range` of `center` is kept of a plane or a large box. */
void zoe__place_convex(const placed_shape *shape, dvec3 center, float range, convex *placed);
/* Places both about the smaller one, for gaps up to `limit`. Returns the frame's origin relative
 * to a's. */
vec3 zoe__place_pair(const placed_shape *a, const placed_shape *b, float limit, convex *placed_a,
                     convex *placed_b);
/* `direction` is unit. */
void zoe__find_feature(const convex *shape, vec3 direction, feature *found);

/* The functions that find a separation return false if the gap is over `limit`. */

/* separation.c: the true distance, or the least depth of overlap. */
bool zoe__separate(const convex *a, const convex *b, float limit, uint64_t tie, separation *found);
/* gjk.c: the same for any pair, without shortcuts. */
bool zoe__separate_by_support(const convex *a, const convex *b, float limit, uint64_t tie,
                              separation *found);
/* The same, where the search starts from a direction that leads from a to b. */
bool zoe__separate_from(const convex *a, const convex *b, vec3 direction, float limit, uint64_t tie,
                        separation *found);
/* followed.c: the same for two hulls, from the unit normal that they lately had. */
bool zoe__follow_separation(const convex *a, const convex *b, vec3 hint, float limit, uint64_t tie,
                            separation *found);
/* box_box.c: the best of fifteen axes, whose gap may be less than the distance. */
bool zoe__separate_boxes(const convex *a, const convex *b, float limit, uint64_t tie,
                         separation *found);
/* Where the two segments, each a centre plus or minus a half, come closest. */
void zoe__closest_on_segments(vec3 center_a, vec3 half_a, vec3 center_b, vec3 half_b, vec3 *on_a,
                              vec3 *on_b);

/* These add the points whose gap is under `limit` to an empty cloud. */

/* box_box.c */
void zoe__touch_boxes(const convex *a, const convex *b, const separation *apart, float limit,
                      cloud *found);
/* patch.c: returns whether the points may be uneven, in the sense of zoe__reduce_uneven_cloud. */
bool zoe__touch_convex(const convex *a, const convex *b, const separation *apart, float limit,
                       cloud *found);
/* clip.c: the part of `incident` that lies over `face`, seen along `normal`, which leaves the face.
 * The incident core is grown by `radius`. */
void zoe__clip_to_face(const feature *face, const feature *incident, vec3 normal, float radius,
                       float tolerance, float limit, cloud *found);

/* overlay.c: the same for two shapes with these features, of which one or both are partial. */
void zoe__overlay(const convex *a, const feature *on_a, const convex *b, const feature *on_b,
                  vec3 normal, float limit, cloud *found);

/* contact.c */

/* Follows b along `travel`, from the separation in `apart`, to where it first comes within
 * `tolerance` of a or passes it. Moves b there and updates `apart` and `time`. Returns false for a
 * miss that no one plane describes. */
bool zoe__follow_path(const convex *a, convex *b, vec3 travel, float tolerance, separation *apart,
                      float *time);
/* The manifolds of two shapes that are convex or planes. Sets neither parts nor surfaces. */
void zoe__find_convex_manifolds(const shape_pair *pair, manifold_fn emit, void *context);

/* Whether a pair moves far enough in a tick for its normal to change on the way. */
static inline bool is_fast(float distance, float thickness) {
    return distance > 0.02F && distance > 0.1F * thickness;
}

#endif
