/* Each scene on each engine, thread count and SIMD width. One iteration is one tick, and a case
 * plays its scene once from the start, because a pile's first ticks are nothing like its last. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/csv.h"
#include "cli/tally.h"
#include "harness/peer.h"
#include "harness/plan.h"
#include "harness/player.h"

typedef struct tick_case {
    const bench_scene *scene;
    uint32_t threads;
    zoe_simd simd;
    const char *peer;
} tick_case;

static void restart_peak_memory(void) {
    FILE *control = fopen("/proc/self/clear_refs", "w");
    if (control) {
        fputs("5", control);
        fclose(control);
    }
}

static double peak_resident_mebibytes(void) {
    char line[256];
    double kibibytes = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0)
            kibibytes = strtod(line + strlen("VmHWM:"), NULL);
    if (status)
        fclose(status);
    return kibibytes / 1024;
}

static void report_counters(bench_state *state, const tally *sum, const zoe_world *world) {
    double ticks = (double)sum->ticks;
    double bodies = (double)zoe_world_body_count(world);
    zoe_settings settings = ZOE_SETTINGS_INIT;
    zoe_world_settings(world, &settings);
    bench_counter(state, "bodies", bodies);
    bench_counter(state, "substeps", settings.substeps);
    bench_counter(state, "body_ticks_per_second", (double)sum->body_ticks / sum->seconds);
    bench_counter(state, "contacts", (double)sum->contact_ticks / ticks);
    bench_counter(state, "barriers", (double)sum->barriers / ticks);
    bench_counter(state, "worst_tick_seconds", sum->worst_seconds);
    bench_counter(state, "serial_seconds", sum->serial_seconds / ticks);
    bench_counter(state, "bytes_per_body", (double)sum->peak_bytes / bodies);
    bench_counter(state, "peak_rss_mb", peak_resident_mebibytes());
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        char name[64];
        snprintf(name, sizeof name, "phase%d_%s", phase, zoe_phase_name((zoe_phase)phase));
        bench_counter(state, name, sum->phase_seconds[phase] / ticks);
    }
}

static void check_hash(bench_state *state, const bench_scene *scene, const zoe_engine *engine,
                       uint64_t hash) {
    static uint64_t first_hashes[MOST_IN_PLAN];
    uint64_t *first = &first_hashes[scene - plan.scenes];
    if (*first == 0)
        *first = hash;
    if (*first != hash)
        bench_fail(state, "the hash differs from that of an earlier run of this scene");
    char label[64];
    snprintf(label, sizeof label, "%s %016" PRIx64, zoe_simd_name(zoe_engine_simd(engine)), hash);
    bench_label(state, label);
}

/* Holds no memory between rows, which would count as the engine's. */
static void write_rows(bench_state *state, const output *csv, const zoe_world *world) {
    census bodies = {0};
    if (!take_census(world, &bodies) || !write_csv_rows(csv, zoe_world_tick_count(world), &bodies))
        bench_fail(state, "cannot write the CSV");
    free_census(&bodies);
}

static void tick_zoetrope(bench_state *state, const void *argument) {
    const tick_case *self = argument;
    zoe_engine *engine = bench_engine(state, self->threads, self->simd);
    zoe_scene *script = NULL;
    zoe_world *world = bench_load(state, engine, self->scene, &script);
    char path[PATH_ROOM + sizeof ".csv"];
    snprintf(path, sizeof path, "%s.csv", self->scene->path);
    output csv = {0};
    if (world && plan.csv && open_csv(&csv, path))
        write_rows(state, &csv, world);
    restart_peak_memory();

    tally sum = {0};
    while (bench_next(state)) {
        double start = bench_now();
        if (!bench_ok(state, play_tick(engine, script, &world)))
            break;
        bench_took(state, bench_now() - start);
        count_tick(engine, &sum);
        if (csv.stream && sum.ticks % self->scene->every == 0 && sum.ticks < self->scene->ticks)
            write_rows(state, &csv, world);
    }
    if (sum.ticks == self->scene->ticks) {
        report_counters(state, &sum, world);
        check_hash(state, self->scene, engine, zoe_world_hash(world));
        if (csv.stream)
            write_rows(state, &csv, world);
    }
    close_output(&csv, true);
    zoe_scene_destroy(script);
    zoe_world_release(world);
    zoe_engine_destroy(engine);
}

static void tick_peer(bench_state *state, const void *argument) {
    const tick_case *self = argument;
    const bench_scene *scene = self->scene;
    char csv[2 * PATH_ROOM] = "";
    if (plan.csv)
        snprintf(csv, sizeof csv, "--every\t%u\t--csv\t%s.csv", scene->every, scene->path);
    bench_run_peer(state, self->peer, "run\t%s\t--json\t--ticks\t%u\t--threads\t%u\t%s",
                   scene->path, scene->ticks, self->threads, csv);
}

static void register_peer(const char *peer, const bench_scene *scene, uint32_t threads) {
    tick_case one = {.scene = scene, .threads = threads, .peer = peer};
    if (bench_has_peer(peer))
        bench_register(tick_peer, &one, sizeof one, scene->ticks, "tick/%s/%s/threads:%u", peer,
                       scene->name, threads);
}

static void register_widths(const bench_scene *scene, uint32_t threads) {
    for (zoe_simd simd = ZOE_SIMD_AUTO; zoe_simd_name(simd); simd++) {
        tick_case one = {.scene = scene, .threads = threads, .simd = simd};
        if (zoe_simd_supported(simd))
            bench_register(tick_zoetrope, &one, sizeof one, scene->ticks,
                           "tick/zoetrope/%s/threads:%u/simd:%s", scene->name, threads,
                           zoe_simd_name(simd));
    }
}

BENCH_SUITE(tick_cases) {
    for (const bench_scene *scene = plan.scenes; scene < plan.scenes + plan.scene_count; scene++) {
        for (size_t i = 0; i < plan.thread_count; i++) {
            register_widths(scene, plan.threads[i]);
            register_peer("jolt", scene, plan.threads[i]);
        }
        register_peer("bullet", scene, 1);
    }
}
