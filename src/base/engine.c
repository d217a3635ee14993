#include "base/engine.h"

#include "base/arithmetic.h"
#include "base/error.h"
#include "base/float_mode.h"
#include "base/vec.h"

enum {
    FIRST_DESC_SIZE = offsetof(zoe_engine_desc, reserved) + sizeof(void *),
    FIRST_STATS_SIZE = 56
};

void zoe_engine_desc_init(zoe_engine_desc *desc, size_t size) {
    const zoe_engine_desc defaults = ZOE_ENGINE_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

bool zoe_simd_supported(zoe_simd simd) {
    switch (simd) {
#ifdef WITH_LANES_16
    case ZOE_SIMD_AVX512:
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq");
#endif
#ifdef WITH_LANES_8
    case ZOE_SIMD_AVX2:
        return __builtin_cpu_supports("avx2");
#endif
#ifdef WITH_LANES_4
    case ZOE_SIMD_4:
#endif
#ifdef WITH_LANES_1
    case ZOE_SIMD_SCALAR:
#endif
    case ZOE_SIMD_AUTO:
        return true;
    default:
        return false;
    }
}

const char *zoe_simd_name(zoe_simd simd) {
    static const char *const names[] = {"auto", "scalar", "simd4", "avx2", "avx512"};
    return (size_t)simd < COUNT_OF(names) ? names[simd] : NULL;
}

const char *zoe_phase_name(zoe_phase phase) {
    static const char *const names[PHASE_COUNT] = {"apply_edits",  "find_pairs", "make_contacts",
                                                   "route_deltas", "substeps",   "move_bodies",
                                                   "publish"};
    return (size_t)phase < PHASE_COUNT ? names[phase] : NULL;
}

/* The first processors with AVX-512 lose more by lowering their clock for it than they gain. They
 * are those without VBMI2. */
static zoe_simd fastest_simd(void) {
#ifdef WITH_LANES_16
    if (zoe_simd_supported(ZOE_SIMD_AVX512) && __builtin_cpu_supports("avx512vbmi2"))
        return ZOE_SIMD_AVX512;
#endif
    for (zoe_simd simd = ZOE_SIMD_AVX2; simd >= ZOE_SIMD_SCALAR; simd--)
        if (zoe_simd_supported(simd))
            return simd;
    return ZOE_SIMD_AVX512;
}

static zoe_simd chosen_simd(const zoe_engine_desc *desc) {
    return desc->simd == ZOE_SIMD_AUTO ? fastest_simd() : (zoe_simd)desc->simd;
}

static zoe_status check_arithmetic(zoe_simd simd) {
    static arithmetic_check *const checks[ZOE_SIMD_AVX512 + 1] = {
#ifdef WITH_LANES_1
        [ZOE_SIMD_SCALAR] = zoe__arithmetic_fault_1,
#endif
#ifdef WITH_LANES_4
        [ZOE_SIMD_4] = zoe__arithmetic_fault_4,
#endif
#ifdef WITH_LANES_8
        [ZOE_SIMD_AVX2] = zoe__arithmetic_fault_8,
#endif
#ifdef WITH_LANES_16
        [ZOE_SIMD_AVX512] = zoe__arithmetic_fault_16,
#endif
    };
    DEFAULT_FLOAT_MODE();
    const char *fault = checks[simd]();
    if (fault)
        return FAIL(ZOE_ERROR_UNSUPPORTED,
                    "this build would not give the same bits as others: its %s arithmetic %s",
                    zoe_simd_name(simd), fault);
    return ZOE_OK;
}

static zoe_status check_desc(const zoe_engine_desc *desc) {
    TRY(zoe__check_range("threads", desc->threads, 0, ZOE_MAX_THREADS));
    TRY(zoe__check_range("simd", desc->simd, ZOE_SIMD_AUTO, ZOE_SIMD_AVX512));
    TRY(zoe__check_range("pair_finder", desc->pair_finder, ZOE_PAIRS_HASH, ZOE_PAIRS_ALL));
    zoe_simd simd = chosen_simd(desc);
    if (!zoe_simd_supported(simd))
        return FAIL(ZOE_ERROR_UNSUPPORTED,
                    "simd: this processor cannot run %s, or the build has left it out",
                    zoe_simd_name(simd));
    if (!desc->allocate != !desc->free)
        return FAIL(ZOE_ERROR_ARGUMENT, "allocate and free must be given together");
    if (desc->schedule && desc->threads == 0)
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "threads must give the number of workers that schedule has");
    if (desc->reserved)
        return FAIL(ZOE_ERROR_ARGUMENT, "reserved must be NULL");
    return ZOE_OK;
}

zoe_status zoe_engine_create(const zoe_engine_desc *desc, zoe_engine **engine) {
    REQUIRE(engine);
    zoe_engine_desc full = ZOE_ENGINE_DESC_INIT;
    if (desc)
        TRY(zoe__read_desc("zoe_engine_desc", desc, FIRST_DESC_SIZE, &full, sizeof full));
    TRY(check_desc(&full));
    zoe_simd simd = chosen_simd(&full);
    TRY(check_arithmetic(simd));
    uint32_t threads = full.schedule ? full.threads : zoe__own_worker_count(full.threads);

    pool *owner =
        zoe__pool_create(full.allocate, full.free, full.allocator_context, full.memory_limit);
    if (!owner)
        return FAIL_MEMORY();
    zoe_engine *made = zoe__block_allocate(owner, sizeof *made);
    share *shares = zoe__block_allocate(owner, threads * sizeof *shares);
    if (!made || !shares) {
        zoe__block_release(made);
        zoe__block_release(shares);
        zoe__pool_close(owner);
        return FAIL_MEMORY();
    }
    memset(shares, 0, threads * sizeof *shares);
    uint32_t running = full.schedule ? threads : min_u(threads, zoe__processor_count());
    *made = (zoe_engine){
        .pool = owner,
        .team = {.count = threads,
                 .most_running = running,
                 .running = running,
                 .schedule = full.schedule,
                 .context = full.scheduler_context,
                 .shares = shares},
        .scratch = {.pool = owner},
        .passing = {.pool = owner},
        .inner = {.pool = owner},
        .simd = simd,
        .pair_finder = (zoe_pair_finder)full.pair_finder,
        .stats = ZOE_TICK_STATS_INIT,
    };
    *engine = made;
    return ZOE_OK;
}

static void free_scratch(zoe_engine *engine) {
    zoe__arena_free(&engine->scratch);
    zoe__arena_free(&engine->passing);
    zoe__arena_free(&engine->inner);
    for (uint32_t k = 0; engine->hands && k < engine->team.count; k++)
        free_scratch(&engine->hands[k]);
    zoe__block_release(engine->hands);
    engine->hands = NULL;
}

void zoe_engine_destroy(zoe_engine *engine) {
    if (!engine)
        return;
    pool *owner = engine->pool;
    free_scratch(engine);
    zoe__block_release(engine->team.shares);
    zoe__block_release(engine);
    zoe__pool_close(owner);
}

zoe_status zoe__engine_claim(zoe_engine *engine) {
    REQUIRE(engine);
    if (atomic_exchange_explicit(&engine->busy, true, memory_order_acquire))
        return FAIL(ZOE_ERROR_BUSY,
                    "the engine is in use: give each thread that ticks an engine of its own");
    zoe__muster(&engine->team);
    return ZOE_OK;
}

bool zoe__engine_hire(zoe_engine *engine) {
    if (engine->hands)
        return true;
    pool *owner = engine->pool;
    engine->hands = zoe__block_allocate(owner, engine->team.count * sizeof *engine);
    for (uint32_t k = 0; engine->hands && k < engine->team.count; k++)
        engine->hands[k] = (zoe_engine){.pool = owner,
                                        .team = {.count = 1, .most_running = 1, .running = 1},
                                        .scratch = {.pool = owner},
                                        .passing = {.pool = owner},
                                        .inner = {.pool = owner},
                                        .simd = engine->simd,
                                        .pair_finder = engine->pair_finder};
    return engine->hands != NULL;
}

void zoe__engine_clear(zoe_engine *engine) {
    zoe__arena_reset(&engine->scratch);
    zoe__arena_reset(&engine->passing);
    zoe__arena_reset(&engine->inner);
    engine->team.solo = false;
}

void zoe__engine_yield(zoe_engine *engine) {
    zoe__engine_clear(engine);
    atomic_store_explicit(&engine->busy, false, memory_order_release);
}

zoe_status zoe_engine_trim(zoe_engine *engine) {
    TRY(zoe__engine_claim(engine));
    free_scratch(engine);
    zoe__pool_trim(engine->pool);
    engine->pair_room = 0;
    zoe__engine_yield(engine);
    return ZOE_OK;
}

uint32_t zoe_engine_threads(const zoe_engine *engine) {
    return engine ? engine->team.count : 0;
}

zoe_simd zoe_engine_simd(const zoe_engine *engine) {
    return engine ? engine->simd : fastest_simd();
}

uint64_t zoe_engine_memory(const zoe_engine *engine) {
    return engine ? zoe__pool_bytes(engine->pool) : 0;
}

double zoe_engine_phase_seconds(const zoe_engine *engine, zoe_phase phase) {
    return engine && (size_t)phase < PHASE_COUNT ? engine->phase_seconds[phase] : 0;
}

void zoe_tick_stats_init(zoe_tick_stats *stats, size_t size) {
    const zoe_tick_stats defaults = ZOE_TICK_STATS_INIT;
    zoe__init_desc(&defaults, sizeof defaults, stats, size);
}

zoe_status zoe_engine_stats(const zoe_engine *engine, zoe_tick_stats *stats) {
    REQUIRE(engine);
    return zoe__write_desc("zoe_tick_stats", &engine->stats, sizeof engine->stats, FIRST_STATS_SIZE,
                           stats);
}
