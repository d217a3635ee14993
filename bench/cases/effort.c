/* The price of effort. A world takes turns with a control: the same scene with `max_effort` 1, or
 * the same pile without its wrecking ball. */
#include "harness/plan.h"
#include "harness/player.h"

typedef struct effort_case {
    const bench_scene *scene;
    const bench_scene *control;
    bool cap_control;
    uint32_t threads;
} effort_case;

static player seat(bench_state *state, const bench_scene *scene, uint32_t threads) {
    player p = {.engine = bench_engine(state, threads, ZOE_SIMD_AUTO)};
    p.world = bench_load(state, p.engine, scene, &p.script);
    return p;
}

static void turn_effort_off(bench_state *state, player *p) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    zoe_world_settings(p->world, &settings);
    settings.max_effort = 1;
    zoe_edits *edits = NULL;
    zoe_world *capped = NULL;
    if (bench_ok(state, zoe_edits_create(p->engine, p->world, 0, &edits)) &&
        bench_ok(state, zoe_set_settings(edits, &settings)) &&
        bench_ok(state, zoe_apply(p->engine, p->world, edits, &capped))) {
        zoe_world_release(p->world);
        p->world = capped;
    }
    zoe_edits_destroy(edits);
}

static double share(uint64_t count, const tally *sum) {
    return sum->body_ticks ? (double)count / (double)sum->body_ticks : 0;
}

static void report(bench_state *state, const tally *subject, const tally *control) {
    bench_counter(state, "control_seconds", control->seconds / (double)control->ticks);
    bench_counter(state, "time_ratio", subject->seconds / control->seconds);
    bench_counter(state, "effort", share(subject->effort, subject));
    bench_counter(state, "control_effort", share(control->effort, control));
    bench_counter(state, "retaken", share(subject->retaken_bodies, subject));
}

static void take_turns(bench_state *state, const void *argument) {
    const effort_case *self = argument;
    player subject = seat(state, self->scene, self->threads);
    player control = seat(state, self->control, self->threads);
    if (self->cap_control && control.world)
        turn_effort_off(state, &control);
    uint64_t end = self->scene->ticks;
    while (bench_next(state)) {
        double before = subject.sum.seconds;
        play_until(&subject, subject.sum.ticks + 1);
        bench_took(state, subject.sum.seconds - before);
        uint64_t tick = subject.sum.ticks;
        if (!bench_ok(state, subject.status))
            break;
        if (turn_is_over(tick, end))
            play_until(&control, end_of_reply(tick, end));
        if (!bench_ok(state, control.status))
            break;
        if (tick == end)
            report(state, &subject.sum, &control.sum);
    }
    dismiss_player(&subject);
    dismiss_player(&control);
}

static void add_case(const char *question, effort_case one) {
    if (one.scene && one.control)
        bench_register(take_turns, &one, sizeof one, one.scene->ticks, "effort/%s/%s/threads:%u",
                       question, one.scene->name, one.threads);
}

BENCH_SUITE(effort_cases) {
    for (size_t i = 0; i < plan.thread_count; i++) {
        add_case("added", (effort_case){.scene = bench_find_scene("box_pile_and_ball"),
                                        .control = bench_find_scene("box_pile"),
                                        .threads = plan.threads[i]});
        for (const bench_scene *s = plan.scenes; s < plan.scenes + plan.scene_count; s++)
            add_case("capped", (effort_case){.scene = s,
                                             .control = s,
                                             .cap_control = true,
                                             .threads = plan.threads[i]});
    }
}
