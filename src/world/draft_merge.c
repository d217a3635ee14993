/* Making a draft's array of awake bodies. */
#include "base/copy_plan.h"
#include "base/error.h"
#include "base/key_sort.h"
#include "base/sort.h"
#include "world/draft_joints.h"

enum {
    FEW_DEAD = COPY_RUN / 16
};

static void copy_runs(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    for (uint32_t k = first; k < end; k++)
        carry_out_run(job, k);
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
    body *bodies = take_array(d, plan->count);
    if (!bodies)
        return false;
    plan->out = (char *)bodies;
    zoe__pmap(&d->engine->team, plan->runs.count, runs_for(plan, 4 * COPY_RUN), copy_runs, plan);
    zoe__block_release(d->own);
    d->world->awake = d->bodies = d->own = bodies;
    d->count = plan->count;
    return true;
}

/* A plan that only moves bodies down their own array, past a few dead. The end of each run may be
 * overwritten by the runs after it, and so is set aside first. */
typedef struct closing {
    const copy_plan *plan;
    body *bodies;
    body *ends; /* `dead` for each run. */
    size_t dead;
} closing;

static size_t exposed_in(const closing *c, const copy_run *run) {
    return min_u((uint32_t)((const body *)run->from - c->bodies) - run->to, run->count);
}

static void set_ends_aside(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const closing *c = job;
    for (uint32_t k = first; k < end; k++) {
        const copy_run *run = run_at(c->plan, k);
        size_t exposed = exposed_in(c, run);
        memcpy(c->ends + k * c->dead, (const body *)run->from + run->count - exposed,
               exposed * sizeof(body));
    }
}

static void move_down(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const closing *c = job;
    for (uint32_t k = first; k < end; k++) {
        const copy_run *run = run_at(c->plan, k);
        size_t exposed = exposed_in(c, run);
        if (exposed == 0)
            continue;
        size_t safe = run->count - exposed;
        memmove(c->bodies + run->to, run->from, safe * sizeof(body));
        memcpy(c->bodies + run->to + safe, c->ends + k * c->dead, exposed * sizeof(body));
    }
}

/* This spares a world whose bodies doze off a few at a time a third array. */
static bool close_up(draft *d, const copy_plan *plan, size_t dead) {
    closing c = {plan, d->own, ARENA_TAKE(&d->engine->scratch, body, plan->runs.count * dead),
                 dead};
    if (draft_failed(d))
        return false;
    zoe__pmap(&d->engine->team, plan->runs.count, runs_for(plan, 32 * COPY_RUN), set_ends_aside,
              &c);
    zoe__pmap(&d->engine->team, plan->runs.count, runs_for(plan, 4 * COPY_RUN), move_down, &c);
    d->count = plan->count;
    return true;
}

/* The living bodies, by id, of those lifted and of the first so many in the side list. */
typedef struct arrivals {
    body *lifted, *added;
    uint32_t lifted_count, count;
    sort_key *order; /* The minor is the id. */
} arrivals;

static body *arrival_at(const arrivals *all, uint32_t index) {
    return index < all->lifted_count ? &all->lifted[index] : &all->added[index - all->lifted_count];
}

/* The dead go last. The rank is 1 for a body whose waking is to be reported. */
static sort_key admit(const void *job, uint32_t index) {
    body *b = arrival_at(job, index);
    if (b->marks & MARK_DEAD)
        return (sort_key){.major = 1};
    bool woken = b->marks & MARK_WOKEN && !body_is_static(b);
    b->marks &= ~(uint32_t)MARK_WOKEN;
    return (sort_key){.minor = b->id, .rank = woken};
}

/* False if memory ran out. */
static bool sort_arrivals(draft *d, uint32_t added, arrivals *all) {
    *all = (arrivals){
        .lifted = d->lifted, .added = d->added.items, .lifted_count = d->own ? 0 : d->dead.count};
    uint32_t total = all->lifted_count + added;
    all->order = zoe__sort_keys(d->engine, total, admit, all);
    if (!all->order)
        return false;
    uint32_t woken = 0;
    for (; all->count < total && all->order[all->count].major == 0; all->count++)
        woken += all->order[all->count].rank;
    notice *news =
        woken > 0 ? list_extend(&d->engine->scratch, &d->notices, woken, sizeof *news) : NULL;
    for (uint32_t i = 0; news && i < all->count; i++)
        if (all->order[i].rank > 0)
            *news++ = (notice){all->order[i].minor, ZOE_EVENT_WAKE};
    return !draft_failed(d);
}

/* The usual spawn needs no new array: its id is the highest, and there is room to spare. */
static bool append_arrivals(draft *d, const arrivals *all) {
    uint32_t count = all->count;
    if (!d->own || d->dead.count > 0 ||
        (uint64_t)d->count + count > zoe__block_capacity(d->own) / sizeof(body) ||
        (count > 0 && d->count > 0 && all->order[0].minor < d->own[d->count - 1].id))
        return false;
    for (uint32_t i = 0; i < count; i++)
        d->own[d->count++] = *arrival_at(all, all->order[i].index);
    return true;
}

static bool weave_arrivals(draft *d, const arrivals *all) {
    uint32_t *dead = d->dead.items;
    uint32_t sorted = 1;
    while (sorted < d->dead.count && dead[sorted - 1] < dead[sorted])
        sorted++;
    if (sorted < d->dead.count)
        zoe__sort_indices(dead, d->dead.count);
    copy_plan plan = {.scratch = &d->engine->scratch, .size = sizeof(body)};
    uint32_t next = 0;
    uint32_t buried = 0;
    for (uint32_t i = 0; i <= all->count; i++) {
        uint32_t stop = i < all->count ? next : d->count;
        if (stop < d->count && d->bodies[stop].id < all->order[i].minor)
            stop = zoe__lower_bound(d->bodies, d->count, all->order[i].minor, next);
        for (; buried < d->dead.count && dead[buried] < stop; buried++) {
            plan_copy(&plan, d->bodies, next, dead[buried]);
            next = dead[buried] + 1;
        }
        plan_copy(&plan, d->bodies, next, stop);
        next = stop;
        if (i < all->count)
            plan_copy(&plan, arrival_at(all, all->order[i].index), 0, 1);
    }
    d->dead.count = 0;
    return d->own && all->count == 0 && buried <= FEW_DEAD ? close_up(d, &plan, buried)
                                                           : carry_out(d, &plan);
}

bool zoe__draft_own(draft *d) {
    if (d->own)
        return true;
    const arena mark = d->engine->passing;
    arrivals lifted;
    bool done = sort_arrivals(d, 0, &lifted) && weave_arrivals(d, &lifted);
    zoe__arena_rewind(&d->engine->passing, &mark);
    return done;
}

zoe_status zoe__draft_merge(draft *d) {
    zoe__draft_merge_joints(d);
    if (d->added.count == 0 && d->dead.count == 0)
        return draft_failed(d) ? FAIL_MEMORY() : ZOE_OK;
    const arena mark = d->engine->passing;
    arrivals all;
    if (!sort_arrivals(d, d->added.count, &all))
        return FAIL_MEMORY();
    if ((uint64_t)d->count - d->dead.count + all.count > ZOE_MAX_AWAKE_BODIES)
        return FAIL(ZOE_ERROR_LIMIT, "more than %d bodies would be awake", ZOE_MAX_AWAKE_BODIES);

    if (!append_arrivals(d, &all) && !weave_arrivals(d, &all))
        return FAIL_MEMORY();
    zoe__arena_rewind(&d->engine->passing, &mark);
    d->added.count = 0;
    d->slot_count = 0;
    d->indexed = 0;
    return ZOE_OK;
}
