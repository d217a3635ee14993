/* zoetrope run: load a world, tick it, and hand each world to the outputs that were asked for. */
#include <inttypes.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif
#include <zoetrope/scene.h>

#include "cli/commands.h"
#include "cli/csv.h"
#include "cli/gltf.h"
#include "cli/points.h"
#include "cli/process.h"
#include "cli/progress.h"
#include "cli/snapshot.h"
#include "cli/tally.h"

typedef struct run {
    const options *given;
    zoe_engine *engine;
    zoe_world *world;
    zoe_scene *scene;
    census bodies;
    output csv;
    output points;
    output gltf;
    film reel;
    zoe_recorder *recorder;
    tally sum;
} run;

static bool is_dash(const char *path) {
    return path && strcmp(path, "-") == 0;
}

static int stdout_users(const options *given) {
    return is_stdout(given->csv) + is_stdout(given->points) + is_stdout(given->gltf) +
           is_stdout(given->save) + is_stdout(given->record);
}

static bool check_options(const options *given) {
    if (given->ticks == NOT_GIVEN)
        return COMPLAIN("say how long to run: --ticks N");
    if (given->every && !given->csv && !given->points && !given->gltf)
        return COMPLAIN("--every goes with --csv, --points or --gltf");
    if (is_dash(given->save) || is_dash(given->record))
        return COMPLAIN("--save and --record cannot go to standard output");
    /* Text can share it: --json then follows the rows of --csv /dev/stdout. */
    bool shared = (is_stdout(given->csv) && !is_dash(given->csv)) ||
                  (is_stdout(given->points) && !is_dash(given->points));
    if ((given->json && !shared) + stdout_users(given) > 1)
        return COMPLAIN("only one of --json and the files to write can have standard output");
    /* A snapshot may be brought up to date in place: it is replaced only by a whole one. */
    const char *input = given->files[0];
    bool in_place = same_file(input, given->save) && kind_of_file(input) == ZOE_DATA_SNAPSHOT;
    const char *paths[] = {input,       given->csv,    given->points,
                           given->gltf, given->record, in_place ? NULL : given->save};
    for (size_t i = 1; i < sizeof paths / sizeof *paths; i++)
        for (size_t j = 0; j < i; j++)
            if (same_file(paths[i], paths[j]))
                return COMPLAIN("%s is named twice, and would be overwritten", paths[i]);
    return true;
}

static bool spares_models(const run *job) {
    const options *given = job->given;
    const char *paths[] = {given->csv, given->points, given->gltf, given->record, given->save};
    for (size_t i = 0; zoe_scene_model_file(job->scene, i); i++)
        for (size_t k = 0; k < sizeof paths / sizeof *paths; k++)
            if (same_file(zoe_scene_model_file(job->scene, i), paths[k]))
                return COMPLAIN("%s is read by the scene, and would be overwritten", paths[k]);
    return true;
}

static bool load(run *job) {
    const char *path = job->given->files[0];
    zoe_data_kind kind = kind_of_file(path);
    if (kind == ZOE_DATA_REPLAY)
        return COMPLAIN("%s is a replay; play it with zoetrope replay", path);
    if (kind == ZOE_DATA_DELTA || kind == ZOE_DATA_EDITS)
        return COMPLAIN(
            "%s is %s, not a whole world; only a program that has the world can load it", path,
            kind == ZOE_DATA_DELTA ? "a delta" : "an edit list");
    if (kind == ZOE_DATA_SNAPSHOT)
        return load_snapshot(job->engine, path, &job->world);
    if (zoe_scene_load_file(job->engine, path, &job->world, &job->scene) != ZOE_OK)
        return COMPLAIN("%s", zoe_scene_last_error());
        /* No tick needs the memory that held the JSON, or the edits of a whole world. Left alone,
         * glibc would tidy the first up in the middle of a tick. */
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    return succeeded(zoe_engine_trim(job->engine), NULL);
}

static bool write_world(run *job) {
    const options *given = job->given;
    uint64_t tick = zoe_world_tick_count(job->world);
    bool due = job->sum.ticks == given->ticks ||
               (given->every && (job->sum.ticks == 0 || tick % given->every == 0));
    bool rows = given->csv && due;
    bool points = given->points && due;
    bool frame = given->gltf && (due || !given->every);
    if ((rows || points || frame) && !take_census(job->world, &job->bodies))
        return false;
    return (!rows || write_csv_rows(&job->csv, tick, &job->bodies)) &&
           (!points || write_points(&job->points, job->world, &job->bodies)) &&
           (!frame || add_frame(&job->reel, job->world, &job->bodies));
}

/* What the world did not do as the scene asked must not pass unseen. */
static void warn_of_events(const run *job, uint64_t tick) {
    size_t count = 0;
    const zoe_event *events = zoe_world_events(job->world, &count);
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == ZOE_EVENT_EDIT_SKIPPED)
            notify("tick %" PRIu64 ": an edit of body %" PRIu64 " was skipped: %s", tick,
                   events[i].a, zoe_status_name((zoe_status)events[i].status));
        if (events[i].kind == ZOE_EVENT_OUT_OF_RANGE)
            notify("tick %" PRIu64 ": body %" PRIu64
                   " left the range of positions and was despawned",
                   tick, events[i].a);
    }
}

static bool advance(run *job) {
    uint64_t tick = zoe_world_tick_count(job->world);
    zoe_world *next = NULL;
    const zoe_edits *edits = zoe_scene_edits(job->scene, tick);
    if (zoe_tick(job->engine, job->world, edits, &next) != ZOE_OK)
        return COMPLAIN("%s: tick %" PRIu64 ": %s", job->given->files[0], tick, zoe_last_error());
    count_tick(job->engine, &job->sum);
    zoe_world_release(job->world);
    job->world = next;
    warn_of_events(job, tick);
    return !job->recorder || succeeded(zoe_recorder_add(job->recorder, edits, next), NULL);
}

static bool start_recording(run *job) {
    zoe_recorder_desc desc = ZOE_RECORDER_DESC_INIT;
    desc.path = job->given->record;
    hold_interrupts(desc.path);
    zoe_status status = zoe_recorder_create(job->engine, job->world, &desc, &job->recorder);
    allow_interrupts();
    return succeeded(status, NULL);
}

/* Before the first tick, so that a bad path costs no waiting. */
static bool open_outputs(run *job) {
    const options *given = job->given;
    return (!given->save || check_writable(given->save)) &&
           (!given->csv || open_csv(&job->csv, given->csv)) &&
           (!given->points || open_points(&job->points, given->points)) &&
           (!given->gltf || open_output(&job->gltf, given->gltf)) &&
           (!given->record || start_recording(job));
}

static bool save(const run *job) {
    if (zoe_scene_script_length(job->scene) > job->sum.ticks)
        notify("the script goes on past tick %" PRIu64 ", and a snapshot does not hold it",
               job->sum.ticks);
    hold_interrupts(job->given->save);
    zoe_status status = zoe_world_save_file(job->engine, job->world, NULL, job->given->save);
    allow_interrupts();
    return succeeded(status, NULL);
}

static bool close_outputs(run *job, bool whole) {
    whole = close_output(&job->csv, whole);
    whole = close_output(&job->points, whole) &&
            (!job->recorder || succeeded(zoe_recorder_finish(job->recorder), NULL)) &&
            (!job->given->save || save(job)) &&
            (!job->given->gltf || write_gltf(&job->gltf, &job->reel, job->scene));
    return close_output(&job->gltf, whole);
}

static bool simulate(run *job) {
    const options *given = job->given;
    bool going = open_outputs(job) && write_world(job);
    while (going && job->sum.ticks < given->ticks) {
        show_progress(job->sum.ticks, given->ticks);
        going = advance(job) && write_world(job);
    }
    erase_progress();
    return close_outputs(job, going);
}

static void report(const run *job) {
    if (job->given->json) {
        printf("{");
        print_tally_json(&job->sum, job->engine, job->world);
        printf("}\n");
    } else if (stdout_users(job->given) == 0) {
        print_tally_text(&job->sum, job->engine, job->world);
    }
}

exit_status run_command(const options *given, zoe_engine *engine) {
    run job = {.given = given, .engine = engine};
    bool done = check_options(given) && load(&job) && spares_models(&job) && simulate(&job);
    if (done)
        report(&job);
    free_census(&job.bodies);
    zoe_recorder_destroy(job.recorder);
    free_film(&job.reel);
    zoe_scene_destroy(job.scene);
    zoe_world_release(job.world);
    return done ? EXIT_DONE : EXIT_BAD_INPUT;
}
