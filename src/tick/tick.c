/* A tick, as the list of its phases. A phase's inputs are const, and its output comes last. */
#include "tick/tick.h"

#include "base/error.h"
#include "tick/broad/wake.h"
#include "tick/common/effort_constants.h"
#include "tick/edit/apply_edits.h"
#include "tick/publish/publish.h"
#include "tick/soft/soft.h"

static zoe_status sweep(const workspace *work, const step_laws *laws, const draft *d, body_set *old,
                        body_forces *forces, bounds_set *bounds) {
    *old = zoe__bodies_of(d);
    zoe__size_team(work, old);
    TRY(zoe__find_forces(work, laws, old, forces));
    return zoe__sweep_bounds(work, laws, old, forces, bounds);
}

/* `*any` says whether the draft has changed. */
static zoe_status wake_touched(const workspace *work, const step_laws *laws, const body_set *old,
                               const bounds_set *bounds, draft *d, bool *any) {
    event_sink touched;
    TRY(zoe__find_touched_sleepers(work, laws, old, bounds, &touched));
    *any = touched.count > 0;
    return *any ? zoe__wake_sleepers(&touched, d) : ZOE_OK;
}

static zoe_status try_tick(const workspace *work, const step_laws *laws, progress *so_far,
                           draft *d) {
    body_set old;
    body_forces forces;
    bounds_set bounds;
    bool any_woke = false;
    TRY(sweep(work, laws, d, &old, &forces, &bounds));
    if (!so_far->woken)
        TRY(wake_touched(work, laws, &old, &bounds, d, &any_woke));
    if (any_woke)
        TRY(sweep(work, laws, d, &old, &forces, &bounds));
    so_far->woken = true;

    ON_RETURN(release_step_outcome) step_outcome step = {0};
    TRY(zoe__take_step(work, laws, &old, &forces, &bounds, &step));
    return zoe__follow_step(work, laws, &old, &forces, &bounds, &step, so_far, d);
}

zoe_status zoe__follow_step(const workspace *work, const step_laws *laws, const body_set *old,
                            const body_forces *forces, const bounds_set *bounds, step_outcome *step,
                            progress *so_far, draft *d) {
    ON_RETURN(release_retakes) retakes again = {0};
    TRY(zoe__retake(work, laws, old, bounds, step, &again));
    zoe__draft_note_ranges(d, again.ranges, again.range_count);
    if (again.touched.count > 0 && so_far->wakings++ < MOST_WAKINGS)
        return zoe__wake_sleepers(&again.touched, d);
    so_far->done = true;
    if (bounds->any_soft) {
        TRY(zoe__move_soft_bodies(work, laws, old, forces, bounds, step, &again, d));
        zoe__end_phase(work, ZOE_PHASE_SUBSTEPS);
    }
    return zoe__publish(work, &(tick_outcome){laws, old, bounds, step, &again}, d);
}

zoe_status zoe__wake_touched(const workspace *work, draft *d) {
    if (!d->world->places[RESTING_SLEEPER])
        return ZOE_OK;
    const step_laws laws = laws_of(&d->world->settings, 0);
    body_set old;
    body_forces forces;
    bounds_set bounds;
    TRY(sweep(work, &laws, d, &old, &forces, &bounds));
    return wake_touched(work, &laws, &old, &bounds, d, &(bool){false});
}

zoe_status zoe__pass_time(const workspace *work, progress so_far, draft *d) {
    const step_laws laws = laws_of(&d->world->settings, 0);
    while (!so_far.done)
        TRY(try_tick(work, &laws, &so_far, d));
    return ZOE_OK;
}

void zoe__end_tick(const zoe_edits *edits, draft *d) {
    d->world->tick++;
    if (!d->erratic)
        zoe__draft_publish_origin(d, zoe__cause_of(d->before, edits));
}

zoe_status zoe__tick(const workspace *work, const zoe_edits *edits, const zoe_past_tick *past,
                     draft *d) {
    TRY(zoe__apply_edits(d, edits));
    zoe__end_phase(work, ZOE_PHASE_APPLY_EDITS);
    if (!past || !zoe__take_part_again(work, edits, past, d))
        TRY(draft_failed(d) ? FAIL_MEMORY() : zoe__pass_time(work, (progress){0}, d));
    zoe__end_tick(edits, d);
    return ZOE_OK;
}
