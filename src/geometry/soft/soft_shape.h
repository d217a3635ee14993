/* A soft shape, and its poses.
 *
 * A pose is a shape too: the surface with its vertices where they now are, and the rest of a soft
 * body's state beside them. Each tick gives a soft body a new one, in new traits. So queries,
 * sensors, sleep, hashes, deltas and rollback take it as they take any body whose shape changes. A
 * pose's `source` is the shape at rest, which is all that callers see. */
#ifndef ZOE_GEOMETRY_SOFT_SOFT_SHAPE_H
#define ZOE_GEOMETRY_SOFT_SOFT_SHAPE_H

#include "geometry/soft/fabric.h"

enum {
    SHAPE_POSE = 1000, /* The type of a pose in a file. */
    TETHERS = 2
};

/* No vertex gets further from a held one than it is through the cloth at rest (Kim, Chentanez and
 * Mueller, 2012). Each has a tether to the nearest, and one to the nearest of another patch. */
typedef struct tether_block {
    slot_row holds[TETHERS];
    float_row lengths[TETHERS]; /* FLT_MAX for none. */
} tether_block;

/* What a pose has besides its arrays. No padding. */
typedef struct pose_head {
    uint32_t hold_count;
    float rate;      /* Its substeps a second in the latest tick, or 0. */
    float firm_rate; /* What its stretch asks for, or 0. See soft_constants.h. */
    vec3 twist;      /* The angular momentum that its skin has gained by error; see pressure.c. */
    aabb
        ties; /* Reaches each body that it is attached to, so that whatever moves those finds it. */
} pose_head;

/* The shape at rest is its own first pose, with no velocities and no holds. */
typedef struct soft_shape {
    zoe_shape shape; /* Its `points` are the vertices. */
    const fabric *fabric;
    pose_head head;
    const vec3 *velocities;      /* Over that of the whole, in the shape's frame; or NULL. */
    const zoe_hold *holds;       /* By vertex. */
    float speed;                 /* The greatest of those velocities. */
    const tether_block *tethers; /* A pool block, by slot; or NULL. */
} soft_shape;

static inline const soft_shape *soft_of(const zoe_shape *shape) {
    ASSERT(is_soft(shape));
    return (const soft_shape *)shape;
}

/* A pose that is being made. */
typedef struct blank_pose {
    soft_shape *made;
    vec3 *points, *velocities;
    zoe_hold *holds;
    void *extra; /* Room for the caller, which lasts as long as the pose. */
} blank_pose;

/* Of a shape at rest or of a pose of it, with one reference. `made` is NULL if memory ran out. The
 * caller fills the arrays and the rest of the head. */
blank_pose zoe__begin_pose(pool *owner, const zoe_shape *like, uint32_t hold_count, size_t extra);

/* Sets all that follows. `earlier` may be NULL; it lends its tethers if it holds the same vertices.
 * False if memory ran out, and the pose can then only be released. */
bool zoe__finish_pose(soft_shape *pose, const soft_shape *earlier);

/* zoe_shape_create_soft, for a full descriptor. */
zoe_status zoe__make_soft_shape(pool *owner, const zoe_soft_desc *desc, zoe_shape **shape);

/* For a descriptor that may be from an older release. */
zoe_status zoe__read_soft_desc(const zoe_soft_desc *given, zoe_soft_desc *desc);

/* tethers.c: a pool block, or NULL if memory ran out. */
const tether_block *zoe__make_tethers(pool *owner, const fabric *of, const zoe_hold *holds,
                                      uint32_t count);

/* ---- rigid_fit.c: the motion of the whole, among weighted points */

typedef struct fit_sums {
    double weight;
    dvec3 point, velocity, moment;
    dvec3 squares, products; /* xx, yy and zz; yz, zx and xy. */
} fit_sums;

static inline void add_to_fit(fit_sums *sums, vec3 point, vec3 velocity, float weight) {
    const dvec3 p = d3(point);
    const dvec3 weighed = d3_scale(p, (double)weight);
    sums->weight += (double)weight;
    sums->point = d3_add(sums->point, weighed);
    sums->velocity = d3_step(sums->velocity, d3(velocity), (double)weight);
    sums->moment = d3_add(sums->moment, d3_cross(weighed, d3(velocity)));
    sums->squares =
        d3_add(sums->squares, (dvec3){weighed.x * p.x, weighed.y * p.y, weighed.z * p.z});
    sums->products =
        d3_add(sums->products, (dvec3){weighed.y * p.z, weighed.z * p.x, weighed.x * p.y});
}

typedef struct rigid_motion {
    vec3 center, velocity, spin;
} rigid_motion;

static inline vec3 fitted_velocity(const rigid_motion *whole, vec3 point) {
    return v3_add(whole->velocity, v3_cross(whole->spin, v3_sub(point, whole->center)));
}

/* The one with the same momentum and angular momentum. */
rigid_motion zoe__fit_motion(const fit_sums *sums);
/* About the centre, for 1 kg. Each point counts as a ball of this radius, so that none is flat. */
spread zoe__fitted_spread(const fit_sums *sums, float radius);
/* Takes that motion out of a pose's velocities, and returns it. */
rigid_motion zoe__split_motion(const blank_pose *pose);

#endif
