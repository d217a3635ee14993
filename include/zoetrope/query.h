/* Questions to a world: rays, shape casts, overlaps and closest points.
 *
 * Any thread may ask any world that it has retained, while ticks run. An answer depends only on the
 * world and the question, and has the same bits on every machine. A body gives at most one hit, its
 * nearest; hits are ordered by distance, then by body id. No query fails for want of memory.
 *
 * A ray or a shape that starts inside a solid hits it at distance 0, with ZOE_HIT_STARTED_INSIDE.
 * Meshes, height fields and soft bodies are surfaces, and have no inside.
 *
 * `filter` may always be NULL, for ZOE_QUERY_FILTER_INIT. A call that lists things writes the first
 * `capacity` of them and sets `*count` to how many there are in all. */
#ifndef ZOETROPE_QUERY_H
#define ZOETROPE_QUERY_H

#include <zoetrope/body.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most queries in one batch. */
#define ZOE_MAX_BATCH 2147483648U

/** The kinds of body that a query sees: bit m stands for zoe_motion m. Combine them with `|`. */
typedef enum zoe_query_motion {
    ZOE_QUERY_DYNAMIC = 1,
    ZOE_QUERY_STATIC = 2,
    ZOE_QUERY_KINEMATIC = 4,
    ZOE_QUERY_PARTICLE = 8,
    ZOE_QUERY_EVERY_MOTION = 15
} zoe_query_motion;

/** Switches on a query. Combine them with `|`. */
typedef enum zoe_query_flag {
    ZOE_QUERY_SENSORS = 1,   /**< Sensors are seen too. */
    ZOE_QUERY_BACK_FACES = 2 /**< Rays and casts also hit triangles from behind. */
} zoe_query_flag;

/** Which bodies a query sees. */
typedef struct zoe_query_filter {
    uint32_t struct_size;
    uint32_t mask;          /**< A body's category must meet this. */
    uint32_t category;      /**< A body's mask must meet this; 0 to pay no heed to masks. */
    uint32_t motions;       /**< zoe_query_motion bits. */
    uint32_t flags;         /**< zoe_query_flag bits. */
    uint32_t ignored_count; /**< Of `ignored`. */
    union {
        const zoe_body_id *ignored; /**< Bodies to pass over, in any order. */
        uint64_t ignored_bits;      /**< Gives the struct one layout on every machine. */
    };
} zoe_query_filter;

/** A filter that sees every body but sensors. */
#define ZOE_QUERY_FILTER_INIT                                                    \
    {                                                                            \
        sizeof(zoe_query_filter), UINT32_MAX, 0, ZOE_QUERY_EVERY_MOTION, 0, 0, { \
            NULL                                                                 \
        }                                                                        \
    }

/** ZOE_QUERY_FILTER_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_query_filter_init(zoe_query_filter *filter, size_t size);

/** A line from a point. */
typedef struct zoe_ray {
    zoe_position origin;
    zoe_vec3 direction; /**< Of any length but zero. */
    float max_distance; /**< m; it may be infinite. */
} zoe_ray;

/** A solid shape at a place: anything but a plane, a mesh or a height field. */
typedef struct zoe_volume {
    union {
        const zoe_shape *shape;
        uint64_t shape_bits; /**< Gives the struct one layout on every machine. */
    };
    zoe_pose pose;
} zoe_volume;

/** A volume that moves in a straight line, without turning. */
typedef struct zoe_shape_cast {
    zoe_volume volume;
    zoe_vec3 direction; /**< Of any length but zero. */
    float max_distance; /**< m; it may be infinite. */
} zoe_shape_cast;

/** A point, and how far from it to look. */
typedef struct zoe_point_query {
    zoe_position point;
    float max_distance; /**< m; it may be infinite. */
    uint32_t reserved;  /**< Unused: it stands where padding would. */
} zoe_point_query;

/** Facts about a hit. */
typedef enum zoe_hit_flag {
    /** The query began inside the body. A ray's point is then its origin, and its normal is against
     * its direction. A cast's are those of the shortest way out. */
    ZOE_HIT_STARTED_INSIDE = 1
} zoe_hit_flag;

/** Where a query met a body. A miss has `body` ZOE_NO_ID, and zero in every other field. */
typedef struct zoe_hit {
    zoe_body_id body;
    double distance;    /**< m, from the start. A closest point's is negative inside a solid. */
    zoe_position point; /**< On the body. */
    zoe_vec3 normal;    /**< Unit, out of the body; for a triangle, on the side that was met. */
    uint32_t part;      /**< The compound's part or the triangle, the lowest in a tie; else 0. */
    uint32_t flags;     /**< zoe_hit_flag bits. */
    union {
        uint32_t material; /**< The triangle's index in its shape's `materials`; else 0. */
        uint32_t reserved; /**< Another name for it. */
    };
} zoe_hit;

/** Finds the first thing that a ray hits. It never slips between triangles that share an edge. */
ZOE_API zoe_status zoe_world_cast_ray(const zoe_world *world, const zoe_ray *ray,
                                      const zoe_query_filter *filter, zoe_hit *hit);

/** Finds whether a ray hits anything, which is quicker than finding what. */
ZOE_API zoe_status zoe_world_cast_ray_any(const zoe_world *world, const zoe_ray *ray,
                                          const zoe_query_filter *filter, bool *blocked);

/** Lists every body that a ray hits, nearest first. */
ZOE_API zoe_status zoe_world_cast_ray_all(const zoe_world *world, const zoe_ray *ray,
                                          const zoe_query_filter *filter, zoe_hit *hits,
                                          size_t capacity, size_t *count);

/** Finds the first thing that a moving shape hits. The shape stops at most 0.1 mm short of it. What
 * the shape starts out touching, but moves along or away from, is not hit. */
ZOE_API zoe_status zoe_world_cast_shape(const zoe_world *world, const zoe_shape_cast *cast,
                                        const zoe_query_filter *filter, zoe_hit *hit);

/** Lists every body that a moving shape hits, nearest first. */
ZOE_API zoe_status zoe_world_cast_shape_all(const zoe_world *world, const zoe_shape_cast *cast,
                                            const zoe_query_filter *filter, zoe_hit *hits,
                                            size_t capacity, size_t *count);

/** Lists the bodies that share a point with a volume, in id order. */
ZOE_API zoe_status zoe_world_overlap(const zoe_world *world, const zoe_volume *volume,
                                     const zoe_query_filter *filter, zoe_body_id *bodies,
                                     size_t capacity, size_t *count);

/** Finds the point of any body's surface that is closest to a point. From inside solids, it finds
 * the way out of the one that the point is deepest in. */
ZOE_API zoe_status zoe_world_closest_point(const zoe_world *world, const zoe_point_query *query,
                                           const zoe_query_filter *filter, zoe_hit *hit);

/* A batch gives the answers of `count` single calls, using the engine's workers. The engine must
 * not be ticking, or the call fails with ZOE_ERROR_BUSY; the world may come from any engine. If any
 * query is malformed, nothing is written. */

/** A batch of zoe_world_cast_ray. */
ZOE_API zoe_status zoe_world_cast_ray_batch(zoe_engine *engine, const zoe_world *world,
                                            const zoe_ray *rays, size_t count,
                                            const zoe_query_filter *filter, zoe_hit *hits);

/** A batch of zoe_world_cast_ray_any. */
ZOE_API zoe_status zoe_world_cast_ray_any_batch(zoe_engine *engine, const zoe_world *world,
                                                const zoe_ray *rays, size_t count,
                                                const zoe_query_filter *filter, bool *blocked);

/** A batch of zoe_world_cast_shape. */
ZOE_API zoe_status zoe_world_cast_shape_batch(zoe_engine *engine, const zoe_world *world,
                                              const zoe_shape_cast *casts, size_t count,
                                              const zoe_query_filter *filter, zoe_hit *hits);

/** A batch of zoe_world_overlap. Volume i has `capacity` places from `bodies[i * capacity]`, and
 * its count in `counts[i]`. */
ZOE_API zoe_status zoe_world_overlap_batch(zoe_engine *engine, const zoe_world *world,
                                           const zoe_volume *volumes, size_t count,
                                           const zoe_query_filter *filter, zoe_body_id *bodies,
                                           size_t capacity, size_t *counts);

/** A batch of zoe_world_closest_point. */
ZOE_API zoe_status zoe_world_closest_point_batch(zoe_engine *engine, const zoe_world *world,
                                                 const zoe_point_query *queries, size_t count,
                                                 const zoe_query_filter *filter, zoe_hit *hits);

#ifdef __cplusplus
}
#endif
#endif
