/* A tick, as the list of its phases. A phase's inputs are const, and its output comes last. */
#include "tick/tick.h"

#include "base/error.h"
#include "tick/broad/wake.h"
#include "tick/common/effort_constants.h"
#include "tick/edit/apply_edits.h"
#include "tick/publish/publish.h"

static zoe_status sweep(const workspace *work, const step_laws *laws, const draft *d, body_set *old,
                        body_forces *forces, bounds_set *bounds) {
    *old = zoe__bodies_of(d);
    zoe__size_team(work, old);
    TRY(zoe__find_forces(work, laws, old, forces));
    return zoe__sweep_bounds(work, laws, old, forces, bounds);
}

/* Moves all that is awake. If a body is then found to be knocked into a sleeper, and `may_wake`,
 * that is woken instead, and `*done` stays false. */
static zoe_status try_tick(const workspace *work, const step_laws *laws, bool first, bool may_wake,
                           draft *d, bool *done) {
    body_set old;
    body_forces forces;
    bounds_set bounds;
    event_sink touched = {0};
    TRY(sweep(work, laws, d, &old, &forces, &bounds));
    if (first)
        TRY(zoe__find_touched_sleepers(work, laws, &old, &bounds, &touched));
    if (touched.count > 0) {
        TRY(zoe__wake_sleepers(&touched, d));
        TRY(sweep(work, laws, d, &old, &forces, &bounds));
    }

    ON_RETURN(release_step_outcome) step_outcome step = {0};
    ON_RETURN(release_retakes) retakes again = {0};
    TRY(zoe__take_step(work, laws, &old, &forces, &bounds, &step));
    TRY(zoe__retake(work, laws, &old, &bounds, &step, &again));
    zoe__draft_note_ranges(d, again.ranges, again.range_count);
    if (again.touched.count > 0 && may_wake)
        return zoe__wake_sleepers(&again.touched, d);

    TRY(zoe__publish(work, &(tick_outcome){laws, &old, &bounds, &step, &again}, d));
    *done = true;
    return ZOE_OK;
}

zoe_status zoe__pass_time(const workspace *work, draft *d) {
    const step_laws laws = laws_of(&d->world->settings, 0);
    bool done = false;
    for (uint32_t tries = 0; !done; tries++)
        TRY(try_tick(work, &laws, tries == 0, tries < MOST_WAKINGS, d, &done));
    return ZOE_OK;
}

void zoe__end_tick(const zoe_edits *edits, draft *d) {
    d->world->tick++;
    if (!d->erratic)
        zoe__draft_publish_origin(d, zoe__cause_of(d->before, edits));
}

zoe_status zoe__tick(const workspace *work, const zoe_edits *edits, draft *d) {
    TRY(zoe__apply_edits(d, edits));
    zoe__end_phase(work, ZOE_PHASE_APPLY_EDITS);
    TRY(zoe__pass_time(work, d));
    zoe__end_tick(edits, d);
    return ZOE_OK;
}
