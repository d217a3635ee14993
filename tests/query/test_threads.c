/* Queries beside ticks, beside each other, in batches, and without memory. */
#include "base/system_memory.h"
#include "stage.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    QUERIES = 400,
    HISTORY = 30,
    READERS = 3
};

static void cast_each(const zoe_world *world, const zoe_ray *rays, zoe_hit *hits) {
    for (int i = 0; i < QUERIES; i++)
        if (zoe_world_cast_ray(world, &rays[i], NULL, &hits[i]) != ZOE_OK)
            abort();
}

static void choose_rays(stage *s, zoe_ray *rays) {
    for (int i = 0; i < QUERIES; i++)
        rays[i] = any_ray(s);
}

typedef struct reader {
    pthread_t thread;
    zoe_world *world; /* The reader lets it go. */
    const zoe_ray *rays;
    atomic_int *working;
    zoe_hit hits[QUERIES];
} reader;

static void *read_world(void *context) {
    reader *r = context;
    cast_each(r->world, r->rays, r->hits);
    zoe_world_release(r->world);
    atomic_fetch_sub(r->working, 1);
    return NULL;
}

/* The readers race to build the old world's index. A twin of that world gives the true answers. */
static void rays_at_a_world_30_ticks_old_while_another_thread_ticks_on(void **state) {
    static zoe_ray rays[QUERIES];
    static zoe_hit expected[QUERIES];
    static reader readers[READERS];
    stage *s = *state;
    scatter(s, 60);
    choose_rays(s, rays);
    for (int round = 0; round < 4; round++) {
        for (uint64_t i = 130; i < 180; i++)
            assert_ok(zoe_set_velocity(s->edits, ZOE_FIRST_AUTOMATIC_ID + i, in_cube(s->f, 1)));
        zoe_world *old = NULL;
        assert_ok(zoe_tick(s->f->engine, s->world, s->edits, &old));
        advance(s, 1);
        cast_each(s->world, rays, expected);
        advance(s, HISTORY);

        atomic_int working = READERS;
        for (reader *r = readers; r < readers + READERS; r++) {
            *r = (reader){.world = zoe_world_retain(old), .rays = rays, .working = &working};
            assert_int_equal(pthread_create(&r->thread, NULL, read_world, r), 0);
        }
        zoe_world *fork = old;
        do {
            advance(s, 1);
            assert_ok(zoe_advance(s->f->engine, &fork, NULL));
        } while (atomic_load(&working) > 0);
        zoe_world_release(fork);
        for (reader *r = readers; r < readers + READERS; r++) {
            assert_int_equal(pthread_join(r->thread, NULL), 0);
            assert_memory_equal(r->hits, expected, sizeof expected);
        }
    }
}

typedef struct batch {
    zoe_ray rays[QUERIES];
    zoe_volume volumes[QUERIES];
    zoe_shape_cast casts[QUERIES];
    zoe_point_query points[QUERIES];
    zoe_hit ray_hits[QUERIES], cast_hits[QUERIES], point_hits[QUERIES];
    bool blocked[QUERIES];
    zoe_body_id overlaps[QUERIES][2];
    size_t counts[QUERIES];
} batch;

static void expect_single_answers(const zoe_world *w, const zoe_query_filter *filter,
                                  const batch *b, int i) {
    zoe_hit hit;
    assert_ok(zoe_world_cast_ray(w, &b->rays[i], filter, &hit));
    assert_memory_equal(&hit, &b->ray_hits[i], sizeof hit);
    assert_int_equal(b->blocked[i], hit.body != ZOE_NO_ID);
    assert_ok(zoe_world_cast_shape(w, &b->casts[i], filter, &hit));
    assert_memory_equal(&hit, &b->cast_hits[i], sizeof hit);
    assert_ok(zoe_world_closest_point(w, &b->points[i], filter, &hit));
    assert_memory_equal(&hit, &b->point_hits[i], sizeof hit);
    zoe_body_id ids[2] = {0};
    size_t count = 0;
    assert_ok(zoe_world_overlap(w, &b->volumes[i], filter, ids, 2, &count));
    assert_int_equal(count, b->counts[i]);
    assert_memory_equal(ids, b->overlaps[i], sizeof ids);
}

static void a_batch_gives_the_answers_of_single_calls(void **state) {
    static batch b;
    stage *s = *state;
    scatter(s, 100);
    choose_rays(s, b.rays);
    const zoe_shape *pill = make_rod(s->f, ZOE_SHAPE_CAPSULE, 0.6F, 1);
    for (int i = 0; i < QUERIES; i++) {
        b.volumes[i] = (zoe_volume){{pill}, {b.rays[i].origin, any_rotation(s->f)}};
        b.casts[i] = (zoe_shape_cast){b.volumes[i], b.rays[i].direction, 5};
        b.points[i] = (zoe_point_query){b.rays[i].origin, 2, 0};
    }
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 3;
    zoe_engine *e = NULL;
    assert_ok(zoe_engine_create(&desc, &e));
    zoe_query_filter filter = ZOE_QUERY_FILTER_INIT;
    filter.mask = ~2U;
    const zoe_world *w = s->world;
    assert_ok(zoe_world_cast_ray_batch(e, w, NULL, 0, &filter, NULL));
    assert_ok(zoe_world_cast_ray_batch(e, w, b.rays, QUERIES, &filter, b.ray_hits));
    assert_ok(zoe_world_cast_ray_any_batch(e, w, b.rays, QUERIES, &filter, b.blocked));
    assert_ok(zoe_world_cast_shape_batch(e, w, b.casts, QUERIES, &filter, b.cast_hits));
    assert_ok(zoe_world_closest_point_batch(e, w, b.points, QUERIES, &filter, b.point_hits));
    assert_ok(zoe_world_overlap_batch(e, w, b.volumes, QUERIES, &filter, (zoe_body_id *)b.overlaps,
                                      2, b.counts));
    zoe_engine_destroy(e);
    for (int i = 0; i < QUERIES; i++)
        expect_single_answers(w, &filter, &b, i);
}

/* A batch this large is cast in another order than it is given in. */
static void a_large_batch_puts_each_answer_in_its_place(void **state) {
    static zoe_ray rays[100 * QUERIES];
    static zoe_hit hits[100 * QUERIES];
    static zoe_hit expected[QUERIES];
    stage *s = *state;
    scatter(s, 30);
    choose_rays(s, rays);
    rays[1].direction = v3(1e-44F, 0, 0);
    rays[2].origin.x = ZOE_MAX_POSITION;
    cast_each(s->world, rays, expected);
    for (size_t i = QUERIES; i < COUNT_OF(rays); i++)
        rays[i] = rays[i % QUERIES];
    assert_ok(zoe_world_cast_ray_batch(s->f->engine, s->world, rays, COUNT_OF(rays), NULL, hits));
    for (size_t i = 0; i < COUNT_OF(rays); i += QUERIES)
        assert_memory_equal(hits + i, expected, sizeof expected);
}

/* Grants as many requests as its context says. */
static void *allocate_some(void *context, size_t size, size_t alignment) {
    int *left = context;
    if (*left == 0)
        return NULL;
    --*left;
    return zoe__system_allocate(NULL, size, alignment);
}

static void a_query_without_memory_gives_the_same_answers(void **state) {
    static zoe_ray rays[QUERIES];
    static zoe_hit expected[QUERIES];
    static zoe_hit hits[QUERIES];
    stage *s = *state;
    scatter(s, 60);
    choose_rays(s, rays);
    cast_each(s->world, rays, expected);
    for (int granted = 0; granted < 2; granted++) {
        int left = INT32_MAX;
        zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
        desc.allocate = allocate_some;
        desc.free = zoe__system_free;
        desc.allocator_context = &left;
        zoe_engine *engine = NULL;
        zoe_world *twin = NULL;
        assert_ok(zoe_engine_create(&desc, &engine));
        assert_ok(zoe_apply(engine, s->world, NULL, &twin));
        zoe_engine_destroy(engine);
        left = granted;
        cast_each(twin, rays, hits);
        assert_int_equal(left, 0);
        assert_memory_equal(hits, expected, sizeof hits);
        zoe_world_release(twin);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(rays_at_a_world_30_ticks_old_while_another_thread_ticks_on),
        STAGE_TEST(a_batch_gives_the_answers_of_single_calls),
        STAGE_TEST(a_large_batch_puts_each_answer_in_its_place),
        STAGE_TEST(a_query_without_memory_gives_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
