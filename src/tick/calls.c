/* The public calls that make one world from another. */
#include "base/error.h"
#include "base/float_mode.h"
#include "tick/common/body_set.h"
#include "tick/edit/apply_edits.h"
#include "tick/tick.h"

typedef zoe_status (*step_fn)(draft *d, const zoe_edits *edits);

typedef struct tick_call {
    workspace work;
    draft *d;
    const zoe_edits *edits;
    zoe_status status;
} tick_call;

static void take_tick(void *context) {
    tick_call *call = context;
    call->status = zoe__tick(&call->work, call->edits, call->d);
}

/* A small world gathers no workers. If its edits make it large, each job does so by itself. */
static zoe_status run_tick(draft *d, const zoe_edits *edits) {
    tick_call call = {zoe__open_workspace(d->engine), d, edits, ZOE_OK};
    const body_set old = zoe__bodies_of(d);
    zoe__size_team(&call.work, &old);
    if (call.work.team->solo) {
        call.work.team->solo = false;
        take_tick(&call);
    } else {
        zoe__with_workers(call.work.team, take_tick, &call);
    }
    zoe__end_phase(&call.work, ZOE_PHASE_PUBLISH);
    return call.status;
}

static zoe_status run_edits(draft *d, const zoe_edits *edits) {
    TRY(zoe__apply_edits(d, edits));
    zoe__keep_contacts(d, true);
    zoe__draft_publish_events(d, NULL, 0);
    return ZOE_OK;
}

static zoe_status make_world(zoe_engine *engine, step_fn step, const zoe_world *before,
                             const zoe_edits *edits, zoe_world **after) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(before);
    REQUIRE(after);
    TRY(zoe__engine_claim(engine));
    draft d;
    zoe_status status = zoe__draft_start(&d, engine, before);
    if (status == ZOE_OK)
        status = zoe__draft_finish(&d, step(&d, edits), after);
    zoe__engine_yield(engine);
    return status;
}

static zoe_status replace_world(zoe_engine *engine, step_fn step, zoe_world **world,
                                zoe_edits *edits) {
    REQUIRE(world);
    REQUIRE(*world);
    zoe_world *before = *world;
    TRY(make_world(engine, step, before, edits, world));
    zoe_world_release(before);
    zoe_edits_clear(edits);
    return ZOE_OK;
}

zoe_status zoe_tick(zoe_engine *engine, const zoe_world *before, const zoe_edits *edits,
                    zoe_world **after) {
    return make_world(engine, run_tick, before, edits, after);
}

zoe_status zoe_apply(zoe_engine *engine, const zoe_world *before, const zoe_edits *edits,
                     zoe_world **after) {
    return make_world(engine, run_edits, before, edits, after);
}

zoe_status zoe_advance(zoe_engine *engine, zoe_world **world, zoe_edits *edits) {
    return replace_world(engine, run_tick, world, edits);
}

zoe_status zoe_commit(zoe_engine *engine, zoe_world **world, zoe_edits *edits) {
    return replace_world(engine, run_edits, world, edits);
}
