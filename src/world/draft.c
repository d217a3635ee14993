#include "world/draft.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/sort.h"
#include "world/draft_joints.h"

enum {
    COPY_RUN = 512
};

zoe_status zoe__draft_start(draft *d, zoe_engine *engine, const zoe_world *before) {
    *d = (draft){
        .engine = engine, .before = before, .bodies = before->awake, .count = before->awake_count};
    d->world = zoe__world_start(engine->pool, before);
    return d->world ? ZOE_OK : FAIL_MEMORY();
}

static uint32_t place_among(const traits *const *items, uint32_t count, const traits *wanted) {
    uint32_t at = 0;
    while (at < count && items[at] != wanted)
        at++;
    return at;
}

static void note_traits(few_traits *few, const traits *kind) {
    if (!kind || few->count > FEW_TRAITS || place_among(few->items, few->count, kind) < few->count)
        return;
    if (few->count == FEW_TRAITS || kind->props.motion == ZOE_MOTION_STATIC)
        few->count = FEW_TRAITS + 1; /* Awake static bodies are counted. */
    else
        few->items[few->count++] = kind;
}

void zoe__draft_change_traits(draft *d, const traits *old, const traits *changed) {
    note_traits(&d->lost, old);
    note_traits(&d->gained, changed);
}

/* When units of a crowd come and go, the first few bodies show that the set of traits stands. */
static bool needs_census(const draft *d) {
    const trait_set *set = d->world->traits;
    few_traits lost = d->lost;
    if (max_u(lost.count, d->gained.count) > FEW_TRAITS)
        return true;
    for (uint32_t i = 0; i < d->gained.count; i++)
        if (!set || place_among(set->items, set->count, d->gained.items[i]) == set->count)
            return true;
    for (uint32_t i = 0; lost.count > 0 && i < d->count; i++) {
        uint32_t at = place_among(lost.items, lost.count, d->world->awake[i].traits);
        if (at < lost.count)
            lost.items[at] = lost.items[--lost.count];
    }
    return lost.count > 0;
}

zoe_status zoe__draft_finish(draft *d, zoe_status status, zoe_world **after) {
    if (status == ZOE_OK) {
        d->world->awake_count = d->count;
        if (draft_failed(d) || (needs_census(d) && !zoe__world_take_census(d->world)))
            status = FAIL_MEMORY();
    }
    for (uint32_t i = 0; i < d->made_traits.count; i++)
        zoe__traits_release(((const traits **)d->made_traits.items)[i]);
    if (status == ZOE_OK)
        *after = d->world;
    else
        zoe_world_release(d->world);
    return status;
}

const traits *zoe__draft_traits(draft *d, const body_props *props, const zoe_shape *shape) {
    arena *scratch = &d->engine->scratch;
    if (!d->recent_traits) {
        d->recent_traits = ARENA_TAKE(scratch, const traits *, RECENT_TRAITS);
        if (!d->recent_traits)
            return NULL;
        memset((void *)d->recent_traits, 0, RECENT_TRAITS * sizeof(traits *));
        const trait_set *old = d->before->traits;
        for (uint32_t i = 0; old && i < min_u(old->count, RECENT_TRAITS); i++)
            d->recent_traits[old->items[i]->hash % RECENT_TRAITS] = old->items[i];
    }
    uint64_t hash = zoe__traits_hash(props, shape);
    const traits **slot = &d->recent_traits[hash % RECENT_TRAITS];
    if (*slot && (*slot)->hash == hash)
        return *slot;
    const traits **kept = list_extend(scratch, &d->made_traits, 1, sizeof(traits *));
    if (!kept)
        return NULL;
    *slot = *kept = zoe__traits_create(d->engine->pool, props, shape);
    draft_require(d, *kept);
    return *kept;
}

/* ---- The side list */

static uint32_t *added_slot(const draft *d, zoe_body_id id) {
    const body *added = d->added.items;
    uint32_t at = (uint32_t)mix_bits(id);
    for (;; at++) {
        uint32_t *slot = &d->added_slots[at & (d->slot_count - 1)];
        if (*slot == 0 || added[*slot - 1].id == id)
            return slot;
    }
}

void zoe__draft_add(draft *d, const body *b) {
    arena *scratch = &d->engine->scratch;
    list_add(scratch, &d->added, b, sizeof *b);
    if (scratch->failed)
        return;
    uint32_t first = d->added.count - 1;
    if (2 * d->added.count > d->slot_count) {
        uint32_t slot_count = max_u(64, 4 * d->slot_count);
        uint32_t *slots = ARENA_TAKE(scratch, uint32_t, slot_count);
        if (!slots)
            return;
        d->added_slots = memset(slots, 0, slot_count * sizeof *slots);
        d->slot_count = slot_count;
        first = 0;
    }
    for (uint32_t i = first; i < d->added.count; i++)
        *added_slot(d, ((const body *)d->added.items)[i].id) = i + 1;
    zoe__draft_change_traits(d, NULL, b->traits);
}

/* The live body in the array, at `guess`, or in the side list. */
static const body *find_awake(draft *d, zoe_body_id id) {
    d->guess = zoe__lower_bound(d->bodies, d->count, id, d->guess);
    if (d->guess < d->count && d->bodies[d->guess].id == id &&
        !(d->bodies[d->guess].marks & MARK_DEAD))
        return &d->bodies[d->guess];
    uint32_t slot = d->slot_count > 0 ? *added_slot(d, id) : 0;
    const body *b = slot > 0 ? (const body *)d->added.items + slot - 1 : NULL;
    return b && !(b->marks & MARK_DEAD) ? b : NULL;
}

static bool in_array(const draft *d, const body *b) {
    return (uintptr_t)b - (uintptr_t)d->bodies < d->count * sizeof *b;
}

const body *zoe__draft_peek(draft *d, zoe_body_id id) {
    const body *b = find_awake(d, id);
    const resting_body *record = b ? NULL : world_resting(d->world, id);
    return record ? &record->body : b;
}

void zoe__draft_wake(draft *d, zoe_body_id id) {
    while (!draft_failed(d)) {
        const resting_body *record = world_resting(d->world, id);
        if (!record)
            return;
        body woken = record->body;
        woken.marks |= MARK_WOKEN;
        id = record->next;
        zoe__draft_add(d, &woken);
        draft_require(d, zoe__world_unrest(d->world, record));
        if (woken.traits->pushed)
            zoe__draft_wake_joints_of(d, woken.id);
    }
}

body *zoe__draft_touch(draft *d, zoe_body_id id) {
    const body *b = find_awake(d, id);
    if (!b) {
        zoe__draft_wake(d, id);
        return draft_failed(d) ? NULL : (body *)find_awake(d, id);
    }
    if (!in_array(d, b))
        return (body *)b;
    return zoe__draft_own(d, true) ? &d->own[d->guess] : NULL;
}

void zoe__draft_remove(draft *d, body *b) {
    b->marks |= MARK_DEAD;
    zoe__draft_change_traits(d, b->traits, NULL);
    if (in_array(d, b)) {
        uint32_t index = (uint32_t)(b - d->bodies);
        list_add(&d->engine->scratch, &d->dead, &index, sizeof index);
    }
}

/* ---- Making the array */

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

bool zoe__draft_own(draft *d, bool copy) {
    if (d->own)
        return true;
    if (copy) {
        copy_plan plan = {0};
        plan_copy(d, &plan, d->bodies, 0, d->count);
        return carry_out(d, &plan);
    }
    d->world->awake = d->own = take_array(d, d->count);
    return d->own != NULL;
}

static bool lower_id(const void *a, const void *b) {
    return (*(body *const *)a)->id < (*(body *const *)b)->id;
}

/* The living bodies of the side list, by id. */
static uint32_t sort_arrivals(draft *d, body **arrivals) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < d->added.count; i++) {
        body *b = (body *)d->added.items + i;
        if (b->marks & MARK_DEAD)
            continue;
        if (b->marks & MARK_WOKEN && !body_is_static(b))
            draft_report(d, event_of(ZOE_EVENT_WAKE, b->id, ZOE_NO_ID));
        b->marks &= ~(uint32_t)MARK_WOKEN;
        arrivals[count++] = b;
    }
    zoe__sort((void *)arrivals, (void *)(arrivals + count), count, sizeof(body *), lower_id);
    return count;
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
    return carry_out(d, &plan);
}

zoe_status zoe__draft_merge(draft *d) {
    zoe__draft_merge_joints(d);
    if (d->added.count == 0 && d->dead.count == 0)
        return draft_failed(d) ? FAIL_MEMORY() : ZOE_OK;
    body **arrivals = ARENA_TAKE(&d->engine->scratch, body *, 2 * (size_t)d->added.count);
    if (!arrivals)
        return FAIL_MEMORY();
    uint32_t arrival_count = sort_arrivals(d, arrivals);
    if ((uint64_t)d->count - d->dead.count + arrival_count > ZOE_MAX_AWAKE_BODIES)
        return FAIL(ZOE_ERROR_LIMIT, "more than %d bodies would be awake", ZOE_MAX_AWAKE_BODIES);

    if (!append_arrivals(d, arrivals, arrival_count) && !weave_arrivals(d, arrivals, arrival_count))
        return FAIL_MEMORY();
    d->added.count = 0;
    d->dead.count = 0;
    d->slot_count = 0;
    return ZOE_OK;
}

/* ---- Events */

static bool event_precedes(const void *first, const void *second) {
    const zoe_event *x = first;
    const zoe_event *y = second;
    if (x->a != y->a)
        return x->a < y->a;
    return x->b != y->b ? x->b < y->b : x->kind < y->kind;
}

void zoe__draft_publish_events(draft *d, const zoe_event *sorted, uint32_t count) {
    uint32_t total = count + d->events.count;
    if (total == 0)
        return;
    zoe_event *out = zoe__buffer_take(d->engine->pool, BUFFER_EVENTS, total * sizeof *out);
    draft_require(d, out);
    if (!out)
        return;
    d->world->events = out;
    d->world->event_count = total;
    const zoe_event *loose = d->events.items;
    zoe__sort(d->events.items, out, d->events.count, sizeof *out, event_precedes);
    for (uint32_t i = 0, k = 0; i + k < total;) {
        bool take_loose =
            i == count || (k < d->events.count && event_precedes(&loose[k], &sorted[i]));
        *out++ = take_loose ? loose[k++] : sorted[i++];
    }
}
