/* The public queries. A single call and a batch run the same job, so they cannot disagree. */
#include "base/engine.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "query/question.h"
#include "query/ray_order.h"

enum {
    READ_AHEAD = 4
};

typedef enum gathering {
    GATHER_CLOSEST,
    GATHER_ANY,
    GATHER_HITS,
    GATHER_IDS
} gathering;

typedef struct query_job {
    const question_type *type;
    const void *given;
    gathering gather;
    void *answers;
    size_t capacity; /* Of each query's list. */
    size_t *counts;
    const uint32_t *order; /* Or NULL for the order given. */
    scope in;
} query_job;

static void answer(const query_job *job, const question *q, size_t index) {
    size_t start = index * job->capacity;
    switch (job->gather) {
    case GATHER_CLOSEST:
        zoe__gather_closest(&job->in, q, (zoe_hit *)job->answers + index);
        break;
    case GATHER_ANY:
        ((bool *)job->answers)[index] = zoe__gather_any(&job->in, q);
        break;
    case GATHER_HITS:
        job->counts[index] = zoe__gather_hits(
            &job->in, q, job->capacity ? (zoe_hit *)job->answers + start : NULL, job->capacity);
        break;
    case GATHER_IDS:
        job->counts[index] = zoe__gather_ids(
            &job->in, q, job->capacity ? (zoe_body_id *)job->answers + start : NULL, job->capacity);
        break;
    }
}

static const void *given_at(const query_job *job, size_t index) {
    return (const char *)job->given + index * job->type->size;
}

/* Out of their order, queries and answers are each a miss in the cache unless fetched early. */
ALWAYS_INLINE void fetch_early(const query_job *job, uint32_t index) {
    const char *given = given_at(job, index);
    __builtin_prefetch(given);
    __builtin_prefetch(given + job->type->size - 1);
    if (job->gather == GATHER_CLOSEST) {
        const zoe_hit *hit = (const zoe_hit *)job->answers + index;
        __builtin_prefetch(hit, 1);
        __builtin_prefetch(&hit->material, 1);
    }
}

static void run_queries(void *context, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const query_job *job = context;
    question q;
    q.back_faces = job->in.filter.flags & ZOE_QUERY_BACK_FACES;
    q.any = false;
    for (uint32_t i = first; i < end; i++) {
        if (job->order)
            fetch_early(job, job->order[min_u(i + READ_AHEAD, end - 1)]);
        uint32_t index = job->order ? job->order[i] : i;
        job->type->pose(given_at(job, index), &q);
        answer(job, &q, index);
    }
}

static zoe_status run_one(const zoe_world *world, const zoe_query_filter *filter, query_job *job) {
    DEFAULT_FLOAT_MODE();
    if (!job->given)
        return FAIL(ZOE_ERROR_ARGUMENT, "%s must not be NULL", job->type->name);
    TRY(job->type->check(job->given));
    TRY(zoe__open_scope(world, filter, &job->in));
    run_queries(job, 0, 1, 0);
    return ZOE_OK;
}

static zoe_status run_batch(zoe_engine *engine, const zoe_world *world,
                            const zoe_query_filter *filter, size_t count, query_job *job) {
    DEFAULT_FLOAT_MODE();
    if (count > ZOE_MAX_BATCH)
        return FAIL(ZOE_ERROR_LIMIT, "count must be at most %u, got %zu", ZOE_MAX_BATCH, count);
    for (size_t i = 0; i < count; i++)
        if (job->type->check(given_at(job, i)) != ZOE_OK)
            return FAIL(ZOE_ERROR_ARGUMENT, "%s %zu: %s", job->type->name, i, zoe_last_error());
    TRY(zoe__open_scope(world, filter, &job->in));
    TRY(zoe__engine_claim(engine));
    if (job->type == &zoe__ray_question)
        job->order = zoe__order_rays(engine, job->given, (uint32_t)count);
    zoe__pmap(&engine->team, (uint32_t)count, job->type->grain, run_queries, job);
    zoe__engine_yield(engine);
    return ZOE_OK;
}

static query_job closest_job(const question_type *type, const void *given, zoe_hit *hits) {
    return (query_job){.type = type, .given = given, .gather = GATHER_CLOSEST, .answers = hits};
}

static query_job any_job(const zoe_ray *rays, bool *blocked) {
    return (query_job){
        .type = &zoe__ray_question, .given = rays, .gather = GATHER_ANY, .answers = blocked};
}

static query_job overlap_job(const zoe_volume *volumes, zoe_body_id *bodies, size_t capacity,
                             size_t *counts) {
    return (query_job){
        &zoe__overlap_question, volumes, GATHER_IDS, bodies, capacity, counts, NULL, {0}};
}

static zoe_status find_closest(const zoe_world *world, const question_type *type, const void *given,
                               const zoe_query_filter *filter, zoe_hit *hit) {
    REQUIRE(hit);
    query_job job = closest_job(type, given, hit);
    return run_one(world, filter, &job);
}

static zoe_status list_hits(const zoe_world *world, const question_type *type, const void *given,
                            const zoe_query_filter *filter, zoe_hit *hits, size_t capacity,
                            size_t *count) {
    REQUIRE_ARRAY(hits, capacity);
    REQUIRE(count);
    return run_one(world, filter,
                   &(query_job){type, given, GATHER_HITS, hits, capacity, count, NULL, {0}});
}

zoe_status zoe_world_cast_ray(const zoe_world *world, const zoe_ray *ray,
                              const zoe_query_filter *filter, zoe_hit *hit) {
    return find_closest(world, &zoe__ray_question, ray, filter, hit);
}

zoe_status zoe_world_cast_ray_any(const zoe_world *world, const zoe_ray *ray,
                                  const zoe_query_filter *filter, bool *blocked) {
    REQUIRE(blocked);
    query_job job = any_job(ray, blocked);
    return run_one(world, filter, &job);
}

zoe_status zoe_world_cast_ray_all(const zoe_world *world, const zoe_ray *ray,
                                  const zoe_query_filter *filter, zoe_hit *hits, size_t capacity,
                                  size_t *count) {
    return list_hits(world, &zoe__ray_question, ray, filter, hits, capacity, count);
}

zoe_status zoe_world_cast_shape(const zoe_world *world, const zoe_shape_cast *cast,
                                const zoe_query_filter *filter, zoe_hit *hit) {
    return find_closest(world, &zoe__cast_question, cast, filter, hit);
}

zoe_status zoe_world_cast_shape_all(const zoe_world *world, const zoe_shape_cast *cast,
                                    const zoe_query_filter *filter, zoe_hit *hits, size_t capacity,
                                    size_t *count) {
    return list_hits(world, &zoe__cast_question, cast, filter, hits, capacity, count);
}

zoe_status zoe_world_overlap(const zoe_world *world, const zoe_volume *volume,
                             const zoe_query_filter *filter, zoe_body_id *bodies, size_t capacity,
                             size_t *count) {
    REQUIRE_ARRAY(bodies, capacity);
    REQUIRE(count);
    query_job job = overlap_job(volume, bodies, capacity, count);
    return run_one(world, filter, &job);
}

zoe_status zoe_world_closest_point(const zoe_world *world, const zoe_point_query *query,
                                   const zoe_query_filter *filter, zoe_hit *hit) {
    return find_closest(world, &zoe__point_question, query, filter, hit);
}

zoe_status zoe_world_cast_ray_batch(zoe_engine *engine, const zoe_world *world, const zoe_ray *rays,
                                    size_t count, const zoe_query_filter *filter, zoe_hit *hits) {
    REQUIRE_ARRAY(rays, count);
    REQUIRE_ARRAY(hits, count);
    query_job job = closest_job(&zoe__ray_question, rays, hits);
    return run_batch(engine, world, filter, count, &job);
}

zoe_status zoe_world_cast_ray_any_batch(zoe_engine *engine, const zoe_world *world,
                                        const zoe_ray *rays, size_t count,
                                        const zoe_query_filter *filter, bool *blocked) {
    REQUIRE_ARRAY(rays, count);
    REQUIRE_ARRAY(blocked, count);
    query_job job = any_job(rays, blocked);
    return run_batch(engine, world, filter, count, &job);
}

zoe_status zoe_world_cast_shape_batch(zoe_engine *engine, const zoe_world *world,
                                      const zoe_shape_cast *casts, size_t count,
                                      const zoe_query_filter *filter, zoe_hit *hits) {
    REQUIRE_ARRAY(casts, count);
    REQUIRE_ARRAY(hits, count);
    query_job job = closest_job(&zoe__cast_question, casts, hits);
    return run_batch(engine, world, filter, count, &job);
}

zoe_status zoe_world_overlap_batch(zoe_engine *engine, const zoe_world *world,
                                   const zoe_volume *volumes, size_t count,
                                   const zoe_query_filter *filter, zoe_body_id *bodies,
                                   size_t capacity, size_t *counts) {
    REQUIRE_ARRAY(volumes, count);
    REQUIRE_ARRAY(counts, count);
    REQUIRE_ARRAY(bodies, count > 0 ? capacity : 0);
    query_job job = overlap_job(volumes, bodies, capacity, counts);
    return run_batch(engine, world, filter, count, &job);
}

zoe_status zoe_world_closest_point_batch(zoe_engine *engine, const zoe_world *world,
                                         const zoe_point_query *queries, size_t count,
                                         const zoe_query_filter *filter, zoe_hit *hits) {
    REQUIRE_ARRAY(queries, count);
    REQUIRE_ARRAY(hits, count);
    query_job job = closest_job(&zoe__point_question, queries, hits);
    return run_batch(engine, world, filter, count, &job);
}
