/* The public calls that make one world from another. */
#include "base/error.h"
#include "base/float_mode.h"
#include "tick/common/body_set.h"
#include "tick/edit/apply_edits.h"
#include "tick/tick.h"

/* What is to be done to a world. */
typedef struct order {
    const zoe_edits *edits;
    bool ticks;
    const zoe_past_tick *past; /* Or NULL. */
} order;

typedef struct tick_call {
    workspace work;
    draft *d;
    const order *given;
    zoe_status status;
} tick_call;

static void take_tick(void *context) {
    tick_call *call = context;
    call->status = zoe__tick(&call->work, call->given->edits, call->given->past, call->d);
}

/* A small world gathers no workers. If its edits make it large, each job does so by itself. */
static zoe_status run_tick(draft *d, const order *given) {
    tick_call call = {zoe__open_workspace(d->engine), d, given, ZOE_OK};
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
    if (zoe_edits_count(edits) > 0)
        zoe__draft_publish_events(d, NULL, 0);
    else
        zoe__draft_publish_events(d, d->before->events, d->before->event_count);
    return ZOE_OK;
}

static zoe_status follow_order(zoe_engine *engine, const zoe_world *before, const order *given,
                               zoe_world **after) {
    draft d;
    TRY(zoe__draft_start(&d, engine, before));
    return zoe__draft_finish(&d, given->ticks ? run_tick(&d, given) : run_edits(&d, given->edits),
                             after);
}

zoe_status zoe__tick_claimed(zoe_engine *engine, const zoe_world *before, const zoe_edits *edits,
                             zoe_world **after) {
    return follow_order(engine, before, &(order){edits, true, NULL}, after);
}

static zoe_status make_world(zoe_engine *engine, const zoe_world *before, order given,
                             zoe_world **after) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(before);
    REQUIRE(after);
    TRY(zoe__engine_claim(engine));
    zoe_status status = follow_order(engine, before, &given, after);
    if (status == ZOE_ERROR_MEMORY && given.past) { /* A whole tick may need less. */
        zoe__engine_clear(engine);
        status = zoe__tick_claimed(engine, before, given.edits, after);
    }
    zoe__engine_yield(engine);
    return status;
}

static zoe_status replace_world(zoe_engine *engine, bool ticks, zoe_world **world,
                                zoe_edits *edits) {
    REQUIRE(world);
    REQUIRE(*world);
    zoe_world *before = *world;
    TRY(make_world(engine, before, (order){edits, ticks, NULL}, world));
    zoe_world_release(before);
    zoe_edits_clear(edits);
    return ZOE_OK;
}

zoe_status zoe_tick(zoe_engine *engine, const zoe_world *before, const zoe_edits *edits,
                    zoe_world **after) {
    return make_world(engine, before, (order){edits, true, NULL}, after);
}

zoe_status zoe_tick_again(zoe_engine *engine, const zoe_world *before, const zoe_edits *edits,
                          const zoe_past_tick *past, zoe_world **after) {
    REQUIRE(past);
    REQUIRE(past->before);
    REQUIRE(past->after);
    return make_world(engine, before, (order){edits, true, past}, after);
}

zoe_status zoe_apply(zoe_engine *engine, const zoe_world *before, const zoe_edits *edits,
                     zoe_world **after) {
    return make_world(engine, before, (order){edits, false, NULL}, after);
}

zoe_status zoe_advance(zoe_engine *engine, zoe_world **world, zoe_edits *edits) {
    return replace_world(engine, true, world, edits);
}

zoe_status zoe_commit(zoe_engine *engine, zoe_world **world, zoe_edits *edits) {
    return replace_world(engine, false, world, edits);
}
