/* Making a draft's array of awake bodies. */
#include "base/error.h"
#include "base/sort.h"
#include "world/draft_joints.h"

enum {
    COPY_RUN = 512
};

typedef struct copy_run {
    const body *from;
    uint32_t to, count;
} copy_run;

typedef struct copy_plan {
    list runs;
    uint32_t count;
    body *out;
} copy_plan;

static void plan_copy(draft *d, copy_plan *plan, const body *from, uint32_t first, uint32_t end) {
    for (; first < end; first += COPY_RUN) {
        copy_run run = {from + first, plan->count, min_u(end - first, COPY_RUN)};
        plan->count += run.count;
        copy_run *last =
            plan->runs.count > 0 ? (copy_run *)plan->runs.items + plan->runs.count - 1 : NULL;
        if (last && last->from + last->count == run.from && last->count < COPY_RUN)
            last->count += run.count;
        else
            list_add(&d->engine->scratch, &plan->runs, &run, sizeof run);
    }
}

static void copy_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const copy_plan *plan = job;
    for (const copy_run *run = (const copy_run *)plan->runs.items + first; first < end;
         first++, run++)
        memcpy(plan->out + run->to, run->from, run->count * sizeof(body));
}

static body *take_array(draft *d, uint32_t count) {
    uint64_t bytes = (uint64_t)count * sizeof(body);
    body *array = draft_failed(d) || bytes > SIZE_MAX / 2
                      ? NULL
                      : zoe__buffer_take(d->engine->pool, BUFFER_BODIES, (size_t)bytes);
    draft_require(d, array);
    return array;
}

static bool carry_out(draft *d, copy_plan *plan) {
    plan->out = take_array(d, plan->count);
    if (!plan->out)
        return false;
    uint32_t grain = plan->runs.count / (plan->count / (4 * COPY_RUN) + 1) + 1;
    zoe__pmap(&d->engine->team, plan->runs.count, grain, copy_runs, plan);
    zoe__block_release(d->own);
    d->world->awake = d->bodies = d->own = plan->out;
    d->count = plan->count;
    return true;
}

static bool lower_id(const void *a, const void *b) {
    return (*(body *const *)a)->id < (*(body *const *)b)->id;
}

/* The living bodies, by id, of those lifted and of the first `added` in the side list. NULL if
 * memory ran out. */
static body **sort_arrivals(draft *d, uint32_t added, uint32_t *found) {
    uint32_t lifted = d->own ? 0 : d->dead.count;
    body **arrivals = ARENA_TAKE(&d->engine->scratch, body *, 2 * ((size_t)lifted + added));
    if (draft_failed(d))
        return NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < lifted + added; i++) {
        body *b = i < lifted ? &d->lifted[i] : (body *)d->added.items + (i - lifted);
        if (b->marks & MARK_DEAD)
            continue;
        if (b->marks & MARK_WOKEN && !body_is_static(b))
            draft_report(d, event_of(ZOE_EVENT_WAKE, b->id, ZOE_NO_ID));
        b->marks &= ~(uint32_t)MARK_WOKEN;
        arrivals[count++] = b;
    }
    zoe__sort((void *)arrivals, (void *)(arrivals + count), count, sizeof(body *), lower_id);
    *found = count;
    return arrivals;
}

/* The usual spawn needs no new array: its id is the highest, and there is room to spare. */
static bool append_arrivals(draft *d, body *const *arrivals, uint32_t count) {
    if (!d->own || d->dead.count > 0 ||
        (uint64_t)d->count + count > zoe__block_capacity(d->own) / sizeof(body) ||
        (count > 0 && d->count > 0 && arrivals[0]->id < d->own[d->count - 1].id))
        return false;
    for (uint32_t i = 0; i < count; i++)
        d->own[d->count++] = *arrivals[i];
    return true;
}

static bool weave_arrivals(draft *d, body *const *arrivals, uint32_t arrival_count) {
    uint32_t *dead = d->dead.items;
    zoe__sort_indices(dead, d->dead.count);
    copy_plan plan = {0};
    uint32_t next = 0;
    uint32_t buried = 0;
    for (uint32_t i = 0; i <= arrival_count; i++) {
        uint32_t stop = i < arrival_count
                            ? zoe__lower_bound(d->bodies, d->count, arrivals[i]->id, next)
                            : d->count;
        for (; buried < d->dead.count && dead[buried] < stop; buried++) {
            plan_copy(d, &plan, d->bodies, next, dead[buried]);
            next = dead[buried] + 1;
        }
        plan_copy(d, &plan, d->bodies, next, stop);
        next = stop;
        if (i < arrival_count)
            plan_copy(d, &plan, arrivals[i], 0, 1);
    }
    d->dead.count = 0;
    return carry_out(d, &plan);
}

bool zoe__draft_own(draft *d) {
    if (d->own)
        return true;
    uint32_t count = 0;
    body **lifted = sort_arrivals(d, 0, &count);
    return lifted && weave_arrivals(d, lifted, count);
}

zoe_status zoe__draft_merge(draft *d) {
    zoe__draft_merge_joints(d);
    if (d->added.count == 0 && d->dead.count == 0)
        return draft_failed(d) ? FAIL_MEMORY() : ZOE_OK;
    uint32_t arrival_count = 0;
    body **arrivals = sort_arrivals(d, d->added.count, &arrival_count);
    if (!arrivals)
        return FAIL_MEMORY();
    if ((uint64_t)d->count - d->dead.count + arrival_count > ZOE_MAX_AWAKE_BODIES)
        return FAIL(ZOE_ERROR_LIMIT, "more than %d bodies would be awake", ZOE_MAX_AWAKE_BODIES);

    if (!append_arrivals(d, arrivals, arrival_count) && !weave_arrivals(d, arrivals, arrival_count))
        return FAIL_MEMORY();
    d->added.count = 0;
    d->slot_count = 0;
    return ZOE_OK;
}
