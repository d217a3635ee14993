/* The engine, and the tick that it runs.
 *
 * An engine does one thing at a time, for any thread: a tick, zoe_apply, a batch of queries or
 * zoe_engine_trim. A second such call meanwhile fails with ZOE_ERROR_BUSY. Calls that only take
 * memory from it, to make a shape, a world or an edit list, may run on any thread at any time. */
#ifndef ZOETROPE_ENGINE_H
#define ZOETROPE_ENGINE_H

#include <zoetrope/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The most threads that an engine can have. */
#define ZOE_MAX_THREADS 1024

/** The width of the kernels. Every width gives the same bits. */
typedef enum zoe_simd {
    ZOE_SIMD_AUTO = 0,   /**< The fastest that this processor has. */
    ZOE_SIMD_SCALAR = 1, /**< One lane. */
    ZOE_SIMD_4 = 2,      /**< Four lanes: SSE2, NEON or WebAssembly SIMD. */
    ZOE_SIMD_AVX2 = 3,   /**< Eight lanes. */
    ZOE_SIMD_AVX512 = 4  /**< Sixteen lanes. */
} zoe_simd;

/** How nearby bodies are found. Both give the same bits. */
typedef enum zoe_pair_finder {
    ZOE_PAIRS_HASH = 0, /**< A spatial hash. */
    ZOE_PAIRS_ALL = 1   /**< Every pair is tried: a reference, quadratic in the bodies. */
} zoe_pair_finder;

/** Returns `size` bytes aligned to `alignment`, a power of two, or NULL. Called on any thread. */
typedef void *(*zoe_allocate_fn)(void *context, size_t size, size_t alignment);
/** Takes back memory, with the size that it was allocated with. Called on any thread. */
typedef void (*zoe_free_fn)(void *context, void *memory, size_t size);

/** Does items `first` to `end - 1` of a job. `worker` is below the engine's thread count, and no
 * two calls that run at once may share one. */
typedef void (*zoe_job_fn)(void *job, uint32_t first, uint32_t end, uint32_t worker);
/** A host's job system. It must pass each item below `count` to `run` exactly once, in any order
 * and on any threads, and return when all are done. Runs of about `grain` items are efficient.
 * No item waits for another. It is called on the thread that ticks, many times in each tick. */
typedef void (*zoe_schedule_fn)(void *context, zoe_job_fn run, void *job, uint32_t count,
                                uint32_t grain);

/** How to make an engine. */
typedef struct zoe_engine_desc {
    uint32_t struct_size;
    uint32_t threads;         /**< 0: OpenMP's default. With `schedule`, the host's workers. */
    uint32_t simd;            /**< A zoe_simd. */
    uint32_t pair_finder;     /**< A zoe_pair_finder. */
    uint64_t memory_limit;    /**< The most bytes to hold from the allocator; 0: no limit. */
    zoe_allocate_fn allocate; /**< NULL, with `free`: the C library's. */
    zoe_free_fn free;         /**< Given together with `allocate`. */
    void *allocator_context;  /**< Must outlive all that the engine makes. */
    zoe_schedule_fn schedule; /**< NULL: OpenMP, or one thread in a build without it. */
    void *scheduler_context;  /**< Passed to `schedule`. Must outlive the engine. */
    void *reserved; /**< NULL. It leaves the struct without tail padding on 32-bit machines. */
} zoe_engine_desc;

/** OpenMP's threads, the fastest kernels and the C library's allocator. */
#define ZOE_ENGINE_DESC_INIT                                                                  \
    {                                                                                         \
        sizeof(zoe_engine_desc), 0, ZOE_SIMD_AUTO, ZOE_PAIRS_HASH, 0, NULL, NULL, NULL, NULL, \
            NULL, NULL                                                                        \
    }

/** ZOE_ENGINE_DESC_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_engine_desc_init(zoe_engine_desc *desc, size_t size);

/** Makes an engine. `desc` may be NULL for the defaults. It fails with ZOE_ERROR_UNSUPPORTED if the
 * library was compiled so that its arithmetic is not exact. */
ZOE_API zoe_status zoe_engine_create(const zoe_engine_desc *desc, zoe_engine **engine);

/** Ends an engine that no thread is using. The worlds, shapes and edit lists that it made live on.
 * NULL is ignored. */
ZOE_API void zoe_engine_destroy(zoe_engine *engine);

/** Gives the engine's scratch memory and spare buffers back to the allocator. */
ZOE_API zoe_status zoe_engine_trim(zoe_engine *engine);

/** The most threads that the engine may use. zoe_tick_stats says how many really ran. */
ZOE_API uint32_t zoe_engine_threads(const zoe_engine *engine);

/** The width in use; never ZOE_SIMD_AUTO. */
ZOE_API zoe_simd zoe_engine_simd(const zoe_engine *engine);

/** The bytes held from the allocator by the engine and by all that it made. */
ZOE_API uint64_t zoe_engine_memory(const zoe_engine *engine);

/** Whether this build can run a width on this processor. */
ZOE_API bool zoe_simd_supported(zoe_simd simd);

/** "auto", "scalar", "simd4", "avx2" or "avx512"; NULL for any other value. */
ZOE_API const char *zoe_simd_name(zoe_simd simd);

/** Makes the world one tick after `before`, with `edits` applied first. `before` and `edits` do
 * not change; `edits` may be NULL. The caller releases `*after`. An engine runs one tick at a
 * time, and may tick a world that another engine made. */
ZOE_API zoe_status zoe_tick(zoe_engine *engine, const zoe_world *before, const zoe_edits *edits,
                            zoe_world **after);

/** Ticks `*world`, releases it, puts the new world in its place and clears `edits`. */
ZOE_API zoe_status zoe_advance(zoe_engine *engine, zoe_world **world, zoe_edits *edits);

/** The most worlds in one call. */
#define ZOE_MAX_WORLDS_AT_ONCE 10000000

/** As zoe_tick for each of `count` worlds, with the same bits. They share the threads, and small
 * ones with equal settings share SIMD lanes. A world or a list may come more than once. `edits`, or
 * any of them, may be NULL. If one fails, the message has its number, and no world is made. The
 * statistics are sums over the worlds; the phases are not timed. */
ZOE_API zoe_status zoe_tick_many(zoe_engine *engine, const zoe_world *const *before,
                                 const zoe_edits *const *edits, size_t count, zoe_world **after);

/** The same in the manner of zoe_advance. Each item of `worlds` holds a reference of its own. */
ZOE_API zoe_status zoe_advance_many(zoe_engine *engine, zoe_world **worlds, zoe_edits *const *edits,
                                    size_t count);

/** A tick that was run. Its layout is fixed. */
typedef struct zoe_past_tick {
    const zoe_world *before;
    const zoe_edits *edits; /**< The list that it was given, or a copy; or NULL if it had none. */
    const zoe_world *after; /**< What zoe_tick, or any other call that ticks, made of those. */
} zoe_past_tick;

/** Gives just what zoe_tick would, but runs only the bodies that the differences from `past` can
 * reach, and shares the rest with `past->after`. It runs all if that is quicker, if the settings
 * differ, or if `past->after` was made otherwise, as by loading. zoe_engine_stats counts what ran.
 */
ZOE_API zoe_status zoe_tick_again(zoe_engine *engine, const zoe_world *before,
                                  const zoe_edits *edits, const zoe_past_tick *past,
                                  zoe_world **after);

/** As zoe_tick, but no time passes. One-tick forces wait in the new world for its next tick. With
 * no edits it keeps the events of `before`. */
ZOE_API zoe_status zoe_apply(zoe_engine *engine, const zoe_world *before, const zoe_edits *edits,
                             zoe_world **after);

/** Applies `edits` to `*world`, releases it, puts the new world in its place and clears `edits`. */
ZOE_API zoe_status zoe_commit(zoe_engine *engine, zoe_world **world, zoe_edits *edits);

/** The timed parts of a tick, in order. */
typedef enum zoe_phase {
    ZOE_PHASE_APPLY_EDITS = 0,
    ZOE_PHASE_FIND_PAIRS = 1,
    ZOE_PHASE_MAKE_CONTACTS = 2,
    ZOE_PHASE_ROUTE_DELTAS = 3, /**< Islands, and the sort of deltas by body id. */
    ZOE_PHASE_SUBSTEPS = 4,     /**< Collide, the per-body passes, settling, and soft bodies. */
    ZOE_PHASE_MOVE_BODIES = 5,
    ZOE_PHASE_PUBLISH = 6 /**< Events and sleep. */
} zoe_phase;

/** A phase's name, such as "find_pairs"; NULL past the last phase. */
ZOE_API const char *zoe_phase_name(zoe_phase phase);

/** The wall time of one phase of the engine's latest tick, in seconds. Call it between ticks. */
ZOE_API double zoe_engine_phase_seconds(const zoe_engine *engine, zoe_phase phase);

/** Figures of the engine's latest tick. */
typedef struct zoe_tick_stats {
    uint32_t struct_size;
    uint32_t barriers;     /**< Parallel phases, each of which ends before the next starts. */
    uint64_t bodies;       /**< Awake bodies. */
    uint64_t pairs;        /**< Pairs whose bounds meet. */
    uint64_t contacts;     /**< Manifolds, and pairs of particles. */
    uint64_t joints;       /**< Awake joints. */
    double seconds;        /**< Wall time. */
    double serial_seconds; /**< The part of it spent outside parallel phases. */
    /** The effort spent, counted in bodies that take one tick at the base effort. It equals
     * `bodies` if no island took more. */
    uint64_t effort;
    uint64_t retaken_bodies; /**< Bodies whose islands took the tick again, with more effort. */
    /** The threads that ran it. They are fewer than zoe_engine_threads for a small world, on a busy
     * machine, or where OpenMP gave no more, as inside a parallel region of the caller's. */
    uint64_t threads;
} zoe_tick_stats;

/** Figures for zoe_engine_stats to fill. */
#define ZOE_TICK_STATS_INIT \
    { sizeof(zoe_tick_stats), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/** ZOE_TICK_STATS_INIT for bindings. `size` is the caller's size of the struct. */
ZOE_API void zoe_tick_stats_init(zoe_tick_stats *stats, size_t size);

/** Fills `stats`, whose `struct_size` the caller has set. Call it between ticks. */
ZOE_API zoe_status zoe_engine_stats(const zoe_engine *engine, zoe_tick_stats *stats);

#ifdef __cplusplus
}
#endif
#endif
