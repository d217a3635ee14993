/* Making engines, and the parallel map. */
#include "base/engine.h"
#include "lab.h"

#ifdef _OPENMP
#include <omp.h>
#endif

typedef struct visits {
    uint32_t workers;
    atomic_uint strays;
    atomic_uchar times[5000];
} visits;

static void visit(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    visits *v = job;
    v->strays += worker >= v->workers;
    for (uint32_t i = first; i < end; i++)
        v->times[i]++;
}

static void the_parallel_map_runs_each_item_once(void **state) {
    fixture *f = ((lab *)*state)->f;
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    for (desc.threads = 1; desc.threads < 8; desc.threads += 2) {
        zoe_engine *engine = make_crowded_engine(desc);
        for (int trial = 0; trial < 30; trial++) {
            visits v = {.workers = zoe_engine_threads(engine)};
            uint32_t count = (uint32_t)exp2f(between(f, 0, 12)) - 1;
            zoe__pmap(&engine->team, count, (uint32_t)exp2f(between(f, 0, 8)), visit, &v);
            assert_int_equal(v.strays, 0);
            for (uint32_t i = 0; i < COUNT_OF(v.times); i++)
                assert_int_equal(v.times[i], i < count);
        }
        zoe_engine_destroy(engine);
    }
}

static void no_more_threads_run_than_there_are_processors(void **state) {
    (void)state;
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = ZOE_MAX_THREADS;
    zoe_engine *engine = NULL;
    assert_ok(zoe_engine_create(&desc, &engine));
    visits v = {.workers = zoe__processor_count()};
    zoe__pmap(&engine->team, COUNT_OF(v.times), 1, visit, &v);
    assert_int_equal(v.strays, 0);
    assert_int_equal(v.times[COUNT_OF(v.times) - 1], 1);
    zoe_engine_destroy(engine);
}

typedef struct intruder {
    zoe_engine *engine;
    const zoe_world *world;
    zoe_status status;
} intruder;

static void tick_again_inside(void *context, zoe_job_fn work, void *job, uint32_t count,
                              uint32_t grain) {
    (void)grain;
    intruder *i = context;
    zoe_world *after = NULL;
    i->status = zoe_tick(i->engine, i->world, NULL, &after);
    work(job, 0, count, 0);
}

static void an_engine_runs_one_tick_at_a_time_and_reports_on_it(void **state) {
    lab *l = *state;
    for (int i = 0; i < 5000; i++)
        put(l, body_at(l->ball, i * 1.5 - i % 2 * 0.5, 0, 0));
    commit(l);
    intruder i = {.world = l->world};
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 2;
    desc.schedule = tick_again_inside;
    desc.scheduler_context = &i;
    assert_ok(zoe_engine_create(&desc, &i.engine));
    zoe_world *after = NULL;
    assert_ok(zoe_tick(i.engine, l->world, NULL, &after));
    assert_int_equal(i.status, ZOE_ERROR_BUSY);
    zoe_tick_stats stats = ZOE_TICK_STATS_INIT;
    assert_ok(zoe_engine_stats(i.engine, &stats));
    assert_int_equal(stats.bodies, 5000);
    assert_int_equal(stats.contacts, 2500);
    assert_true(stats.pairs >= 2500 && stats.barriers > 0);
    zoe_world_release(after);
    zoe_engine_destroy(i.engine);
}

/* Of one tick on a new engine, or of several at once; 0 if it fails. */
static uint64_t threads_that_ran(zoe_engine_desc desc, const zoe_world *world, bool many) {
    zoe_engine *engine = make_crowded_engine(desc);
    zoe_world *after[2] = {0};
    zoe_status status =
        many ? zoe_tick_many(engine, (const zoe_world *[]){world, world}, NULL, 2, after)
             : zoe_tick(engine, world, NULL, after);
    zoe_tick_stats stats = ZOE_TICK_STATS_INIT;
    zoe_engine_stats(engine, &stats);
    zoe_world_release(after[0]);
    zoe_world_release(after[1]);
    zoe_engine_destroy(engine);
    return status == ZOE_OK ? stats.threads : 0;
}

static void use_workers_1_and_3(void *context, zoe_job_fn work, void *job, uint32_t count,
                                uint32_t grain) {
    (void)context;
    (void)grain;
    work(job, 0, count / 2, 1);
    work(job, count / 2, count, 3);
}

static void the_statistics_count_the_threads_that_really_ran(void **state) {
    lab *l = *state;
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 4;
    assert_int_equal(threads_that_ran(desc, l->world, false), 1);
    for (int i = 0; i < 5000; i++)
        put(l, body_at(l->ball, i * 1.5 - i % 2 * 0.5, 0, 0));
    commit(l);
    for (int many = 0; many < 2; many++) {
        desc.schedule = use_workers_1_and_3;
        assert_int_equal(threads_that_ran(desc, l->world, many), 2);
        desc.schedule = NULL;
#ifdef _OPENMP
        assert_int_equal(threads_that_ran(desc, l->world, many), 4);
        uint64_t nested = 0;
        omp_set_max_active_levels(1);
#pragma omp parallel num_threads(2)
        if (omp_get_thread_num() == 0)
            nested = threads_that_ran(desc, l->world, many);
        assert_int_equal(nested, 1);
#else
        assert_int_equal(threads_that_ran(desc, l->world, many), 1);
#endif
    }
}

#define assert_no_engine(field, value, status)                           \
    do {                                                                 \
        zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;                     \
        desc.field = value;                                              \
        assert_fails(zoe_engine_create(&desc, &engine), status, #field); \
    } while (0)

static void a_bad_engine_descriptor_is_refused_by_field(void **state) {
    zoe_engine *engine = NULL;
    assert_no_engine(threads, ZOE_MAX_THREADS + 1, ZOE_ERROR_ARGUMENT);
    assert_no_engine(simd, 99, ZOE_ERROR_ARGUMENT);
    assert_no_engine(pair_finder, 2, ZOE_ERROR_ARGUMENT);
    assert_no_engine(schedule, tick_again_inside, ZOE_ERROR_ARGUMENT);
    assert_no_engine(reserved, state, ZOE_ERROR_ARGUMENT);
    assert_no_engine(struct_size, 0, ZOE_ERROR_ARGUMENT);
    assert_no_engine(memory_limit, 1, ZOE_ERROR_MEMORY);
    assert_null(engine);
}

static void a_tick_past_the_memory_limit_fails_and_the_engine_goes_on(void **state) {
    lab *l = *state;
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1;
    desc.memory_limit = 2000000;
    zoe_engine *small = NULL;
    assert_ok(zoe_engine_create(&desc, &small));
    for (int i = 0; i < 30000; i++)
        put(l, body_at(l->ball, 2 * i, 0, 0));
    assert_fails(zoe_advance(small, &l->world, l->edits), ZOE_ERROR_MEMORY, "memory_limit");
    assert_int_equal(zoe_edits_count(l->edits), 30000);
    zoe_edits_clear(l->edits);
    put_column(l, 0, 3);
    assert_ok(zoe_advance(small, &l->world, l->edits));
    assert_int_equal(zoe_world_body_count(l->world), 3);
    assert_between(zoe_engine_memory(small), 1, desc.memory_limit);
    zoe_engine_destroy(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(the_parallel_map_runs_each_item_once),
        LAB_TEST(no_more_threads_run_than_there_are_processors),
        LAB_TEST(an_engine_runs_one_tick_at_a_time_and_reports_on_it),
        LAB_TEST(the_statistics_count_the_threads_that_really_ran),
        LAB_TEST(a_bad_engine_descriptor_is_refused_by_field),
        LAB_TEST(a_tick_past_the_memory_limit_fails_and_the_engine_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
