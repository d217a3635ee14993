/* A tick of several worlds on one thread. Each has its own edits, wakings and end, and between
 * those the small ones take their first step as one. */
#include "base/error.h"
#include "tick/edit/apply_edits.h"
#include "tick/many/join.h"
#include "tick/many/part.h"
#include "tick/tick.h"

static void release_joined_step(joined_step *step) {
    release_step_outcome(&step->outcome);
}

static zoe_status take_joined_step(const workspace *work, const step_laws *laws,
                                   draft *const *drafts, uint32_t count, joined_step *out) {
    body_forces forces;
    TRY(zoe__join_worlds(work, drafts, count, &out->bodies));
    TRY(zoe__find_forces(work, laws, &out->bodies, &forces));
    TRY(zoe__sweep_bounds(work, laws, &out->bodies, &forces, &out->bounds));
    return zoe__take_step(work, laws, &out->bodies, &forces, &out->bounds, &out->outcome);
}

static zoe_status finish_part(const workspace *work, const step_laws *laws, const joined_step *all,
                              const body_set *own, draft *d) {
    bounds_set bounds;
    progress so_far = {.woken = true};
    ON_RETURN(release_step_outcome) step_outcome step = {0};
    TRY(zoe__part_step(work, all, own, &bounds, &step));
    TRY(zoe__follow_step(work, laws, own, NULL, &bounds, &step, &so_far, d));
    return so_far.done ? ZOE_OK : zoe__pass_time(work, so_far, d);
}

static void move_counts(const workspace *work, zoe_tick_stats *sum) {
    add_counts(sum, &work->engine->stats);
    work->engine->stats = (zoe_tick_stats)ZOE_TICK_STATS_INIT;
}

static zoe_status step_together(const workspace *work, draft *const *drafts, uint32_t count,
                                zoe_tick_stats *sum) {
    const step_laws laws = laws_of(&drafts[0]->world->settings, 0);
    ON_RETURN(release_joined_step) joined_step all = {0};
    TRY(take_joined_step(work, &laws, drafts, count, &all));
    move_counts(work, sum);
    const zoe_tick_stats *stats = &work->engine->stats;
    for (uint32_t k = 0; k < count; k++) {
        TRY(finish_part(work, &laws, &all, &all.bodies.worlds[k], drafts[k]));
        sum->retaken_bodies += stats->retaken_bodies;
    }
    sum->effort += stats->effort;
    return ZOE_OK;
}

static bool has_soft_body(const draft *d) {
    for (uint32_t i = 0; i < d->count; i++)
        if (d->bodies[i].traits->soft)
            return true;
    return false;
}

static bool can_join(const draft *d, draft *const *others, uint32_t count) {
    return d->count <= MOST_JOINED_BODIES && !d->world->vehicles && !has_soft_body(d) &&
           (count == 0 || settings_equal(&d->world->settings, &others[0]->world->settings));
}

/* `*started` counts the drafts that must be finished, even if this fails. */
static zoe_status tick_drafts(const workspace *work, const tick_task *tasks, uint32_t count,
                              draft *drafts, uint32_t *started, zoe_tick_stats *sum) {
    draft **joining = TAKE(work, draft *, count);
    if (!joining || !drafts)
        return FAIL_MEMORY();
    uint32_t joined = 0;
    for (uint32_t k = 0; k < count; k++) {
        draft *d = &drafts[k];
        fetch_tasks(tasks + k, tasks + count);
        TRY(zoe__draft_start(d, work->engine, tasks[k].before));
        ++*started;
        TRY(zoe__apply_edits(d, tasks[k].edits));
        bool woken = d->count <= MOST_JOINED_BODIES;
        if (woken)
            TRY(zoe__wake_touched(work, d));
        if (can_join(d, joining, joined)) {
            joining[joined++] = d;
            continue;
        }
        TRY(zoe__pass_time(work, (progress){.woken = woken}, d));
        move_counts(work, sum);
    }
    return joined > 0 ? step_together(work, joining, joined, sum) : ZOE_OK;
}

zoe_status zoe__tick_together(const workspace *work, tick_task *tasks, uint32_t count,
                              zoe_tick_stats *sum) {
    draft *drafts = TAKE(work, draft, count);
    uint32_t started = 0;
    zoe_tick_stats own = ZOE_TICK_STATS_INIT;
    zoe_status status = tick_drafts(work, tasks, count, drafts, &started, &own);
    for (uint32_t k = 0; k < started; k++) {
        if (status == ZOE_OK)
            zoe__end_tick(tasks[k].edits, &drafts[k]);
        status = zoe__draft_finish(&drafts[k], status, &tasks[k].after);
    }
    if (status == ZOE_OK)
        add_counts(sum, &own);
    for (uint32_t k = 0; k < count && status != ZOE_OK; k++) {
        zoe_world_release(tasks[k].after);
        tasks[k].after = NULL;
    }
    return status;
}
