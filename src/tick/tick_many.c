/* The public calls that tick many worlds. They are dealt into batches, each of which is one
 * worker's from start to end. A world that is too large for that has all the workers, in its turn.
 */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/key_sort.h"
#include "tick/tick.h"

/* In the units of work_of. A batch's scratch fits in a core's own cache, and fills its lanes. */
enum {
    BATCH_WORK = 1024,
    LEAST_BATCH_WORK = 256,
    WORK_OF_A_WORLD = 4,
    BATCHES_PER_WORKER = 4
};

typedef struct batch {
    uint32_t first, count; /* Of the tasks. */
    zoe_tick_stats sum;
} batch;

/* Its arrays are one pool block, since a large world takes all of the engine's scratch. */
typedef struct schedule {
    zoe_engine *engine;
    batch *batches;
    tick_task *tasks;  /* With those of equal settings together. */
    uint32_t *numbers; /* By task: the caller's. */
    uint32_t count, batch_count;
} schedule;

static uint64_t work_of_world(const zoe_world *world) {
    return WORK_OF_A_WORLD + work_of(world->awake_count, world->contact_count,
                                     world->particle_contact_count, world->joints.awake_count);
}

static sort_key key_of_world(const void *worlds, uint32_t index) {
    const zoe_settings *settings = &((const zoe_world *const *)worlds)[index]->settings;
    return (sort_key){.major = zoe__hash_bytes(settings, sizeof *settings, 0)};
}

static void deal_batches(schedule *s) {
    uint64_t total = 0;
    for (uint32_t k = 0; k < s->count; k++)
        total += work_of_world(s->tasks[k].before);
    uint64_t workers = s->engine->team.running;
    uint64_t share = total / (BATCHES_PER_WORKER * workers);
    uint64_t most = share > BATCH_WORK || workers == 1 ? BATCH_WORK
                    : share < LEAST_BATCH_WORK         ? LEAST_BATCH_WORK
                                                       : share;
    batch *open = NULL;
    for (uint64_t k = 0, filled = 0; k < s->count; k++) {
        const zoe_world *world = s->tasks[k].before;
        uint64_t work = work_of_world(world);
        if (work >= LITTLE_WORK && (work > share || workers == 1)) {
            open = NULL;
            continue;
        }
        if (!open || filled + work > most ||
            !settings_equal(&world->settings, &s->tasks[open->first].before->settings)) {
            open = &s->batches[s->batch_count++];
            *open = (batch){.first = (uint32_t)k};
            filled = 0;
        }
        open->count++;
        filled += work;
    }
}

static zoe_status make_schedule(zoe_engine *engine, const zoe_world *const *before,
                                const zoe_edits *const *edits, uint32_t count, schedule *s) {
    const sort_key *order = zoe__sort_keys(engine, count, key_of_world, (const void *)before);
    size_t each = sizeof(batch) + sizeof(tick_task) + sizeof(uint32_t);
    *s = (schedule){.engine = engine, .batches = zoe__block_take(engine->pool, count * each)};
    if (!order || !s->batches || !zoe__engine_hire(engine))
        return FAIL_MEMORY();
    s->tasks = (tick_task *)(s->batches + count);
    s->numbers = (uint32_t *)(s->tasks + count);
    for (; s->count < count; s->count++) {
        uint32_t number = s->numbers[s->count] = order[s->count].index;
        s->tasks[s->count] = (tick_task){before[number], edits ? edits[number] : NULL, NULL};
    }
    deal_batches(s);
    return ZOE_OK;
}

/* A batch that fails is left for its worlds to try alone, which finds the one to blame. */
static void tick_batches(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    const schedule *s = job;
    zoe_engine *hand = &s->engine->hands[worker];
    for (batch *b = s->batches + first; b < s->batches + end; b++) {
        const workspace work = zoe__open_workspace(hand);
        (void)zoe__tick_together(&work, s->tasks + b->first, b->count, &b->sum);
        zoe__engine_clear(hand);
    }
}

static zoe_status follow_schedule(schedule *s) {
    const workspace work = zoe__open_workspace(s->engine);
    zoe__pmap(work.team, s->batch_count, 1, tick_batches, s);
    zoe__end_phase(&work, ZOE_PHASE_SUBSTEPS);
    zoe_tick_stats sum = s->engine->stats;
    for (uint32_t k = 0; k < s->batch_count; k++)
        add_counts(&sum, &s->batches[k].sum);
    for (uint32_t k = 0; k < s->count; k++) {
        tick_task *task = &s->tasks[k];
        if (task->after)
            continue;
        zoe__engine_clear(s->engine);
        zoe_status status = zoe__tick_claimed(s->engine, task->before, task->edits, &task->after);
        if (status != ZOE_OK)
            return FAIL(status, "world %u: %s", s->numbers[k], zoe_last_error());
        const zoe_tick_stats *own = &s->engine->stats;
        add_counts(&sum, own);
        sum.barriers += own->barriers;
        sum.seconds += own->seconds;
        sum.serial_seconds += own->serial_seconds;
    }
    sum.threads = workers_used(work.team);
    s->engine->stats = sum;
    return ZOE_OK;
}

/* With `replaces`, the worlds that were in `after` are released. */
static zoe_status tick_many(zoe_engine *engine, const zoe_world *const *before,
                            const zoe_edits *const *edits, size_t count, bool replaces,
                            zoe_world **after) {
    DEFAULT_FLOAT_MODE();
    TRY(zoe__check_range("count", (double)count, 0, ZOE_MAX_WORLDS_AT_ONCE));
    for (size_t k = 0; k < count; k++)
        if (!before[k])
            return FAIL(ZOE_ERROR_ARGUMENT, "world %zu must not be NULL", k);
    TRY(zoe__engine_claim(engine));
    schedule s;
    zoe_status status = make_schedule(engine, before, edits, (uint32_t)count, &s);
    if (status == ZOE_OK)
        status = follow_schedule(&s);
    for (uint32_t k = 0; k < s.count; k++) {
        fetch_tasks(s.tasks + k, s.tasks + (replaces ? s.count : k));
        if (status != ZOE_OK || replaces)
            zoe_world_release(status == ZOE_OK ? after[s.numbers[k]] : s.tasks[k].after);
        if (status == ZOE_OK)
            after[s.numbers[k]] = s.tasks[k].after;
    }
    zoe__block_release(s.batches);
    zoe__engine_yield(engine);
    return status;
}

zoe_status zoe_tick_many(zoe_engine *engine, const zoe_world *const *before,
                         const zoe_edits *const *edits, size_t count, zoe_world **after) {
    REQUIRE_ARRAY(before, count);
    REQUIRE_ARRAY(after, count);
    return tick_many(engine, before, edits, count, false, after);
}

zoe_status zoe_advance_many(zoe_engine *engine, zoe_world **worlds, zoe_edits *const *edits,
                            size_t count) {
    REQUIRE_ARRAY(worlds, count);
    TRY(tick_many(engine, (const zoe_world *const *)worlds, (const zoe_edits *const *)edits, count,
                  true, worlds));
    for (size_t k = 0; edits && k < count; k++)
        zoe_edits_clear(edits[k]);
    return ZOE_OK;
}
