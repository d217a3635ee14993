/* A tick, as the list of its phases. */
#include "base/error.h"
#include "base/float_mode.h"
#include "tick/edit/apply_edits.h"
#include "tick/joint_links.h"
#include "tick/kernels.h"
#include "tick/move_bodies.h"

/* In bodies, with a contact as two and a joint as four. A tick of this much takes about a fifth of
 * a millisecond. */
enum {
    LITTLE_WORK = 1200
};

typedef zoe_status (*step_fn)(draft *d, const zoe_edits *edits);

static const kernels *kernels_for(zoe_simd simd) {
    static const kernels *const built[ZOE_SIMD_AVX512 + 1] = {
#ifdef WITH_LANES_1
        [ZOE_SIMD_SCALAR] = &zoe__kernels_1,
#endif
#ifdef WITH_LANES_4
        [ZOE_SIMD_4] = &zoe__kernels_4,
#endif
#ifdef WITH_LANES_8
        [ZOE_SIMD_AVX2] = &zoe__kernels_8,
#endif
#ifdef WITH_LANES_16
        [ZOE_SIMD_AVX512] = &zoe__kernels_16,
#endif
    };
    return built[simd];
}

void zoe__tick_start(tick *t, draft *d) {
    const zoe_settings *settings = &d->world->settings;
    d->engine->team.solo = (uint64_t)d->count + 2 * (uint64_t)d->before->contact_count +
                               d->before->particle_contact_count +
                               4 * (uint64_t)d->before->joints.awake_count <
                           LITTLE_WORK;
    *t = (tick){
        .engine = d->engine,
        .draft = d,
        .kernels = kernels_for(d->engine->simd),
        .settings = settings,
        .dt = (float)(1 / settings->tick_rate),
        .h = (float)(1 / (settings->tick_rate * settings->substeps)),
        .gravity = quad_of(settings->gravity, 0),
        .wind = quad_of(settings->wind, 0),
        .locks = settings->planar ? PLANAR_LOCKS : 0,
        .bodies = d->bodies,
        .count = d->count,
    };
}

static void end_phase(zoe_engine *engine, zoe_phase phase, double *start) {
    double now = zoe__seconds();
    engine->phase_seconds[phase] = now - *start;
    engine->stats.seconds += now - *start;
    engine->stats.serial_seconds = engine->stats.seconds - engine->team.parallel_seconds;
    engine->stats.barriers = engine->team.barriers;
    *start = now;
}

static zoe_status run_tick(draft *d, const zoe_edits *edits) {
    zoe_engine *engine = d->engine;
    engine->stats = (zoe_tick_stats)ZOE_TICK_STATS_INIT;
    engine->team.barriers = 0;
    engine->team.parallel_seconds = 0;
    double clock = zoe__seconds();
    tick t;
    solver plan;

    TRY(zoe__apply_edits(d, edits));
    end_phase(engine, ZOE_PHASE_APPLY_EDITS, &clock);

    zoe__tick_start(&t, d);
    TRY(zoe__find_reach(&t));
    TRY(zoe__wake_touched(&t));
    TRY(zoe__find_pairs(&t));
    end_phase(engine, ZOE_PHASE_FIND_PAIRS, &clock);

    TRY(zoe__link_joints(&t));
    TRY(zoe__make_contacts(&t));
    zoe__join_jointed_islands(&t);
    zoe__sift_sensor_pairs(&t);
    end_phase(engine, ZOE_PHASE_MAKE_CONTACTS, &clock);

    TRY(zoe__route_deltas(&t, &plan));
    end_phase(engine, ZOE_PHASE_ROUTE_DELTAS, &clock);

    TRY(zoe__run_substeps(&plan));
    end_phase(engine, ZOE_PHASE_SUBSTEPS, &clock);

    zoe__move_free_bodies(&t);
    end_phase(engine, ZOE_PHASE_MOVE_BODIES, &clock);

    TRY(zoe__publish(&t));
    end_phase(engine, ZOE_PHASE_PUBLISH, &clock);
    d->world->tick++;
    return ZOE_OK;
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
