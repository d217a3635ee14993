/* zoetrope replay: play a recording to its end, or to the first tick that misses its hash. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/tally.h"

static bool play(zoe_replay *replay, zoe_engine *engine, const char *path, tally *sum,
                 zoe_replay_report *report) {
    zoe_replay_get_report(replay, report);
    while (!zoe_replay_at_end(replay) && !report->diverged) {
        uint64_t tick = report->tick;
        show_progress(tick - report->first_tick, report->last_tick - report->first_tick);
        if (!succeeded(zoe_replay_step(replay, engine), path))
            return false;
        zoe_replay_get_report(replay, report);
        /* A step may also be edits with no time passing. */
        if (report->tick != tick)
            count_tick(engine, sum);
    }
    erase_progress();
    return true;
}

static const char *truth(uint32_t value) {
    return value ? "true" : "false";
}

static void print_verdict_json(const zoe_replay_report *report) {
    printf(", \"physics_revision\": %u, \"comparable\": %s, \"cut_off\": %s, \"diverged\": %s",
           report->physics_revision, truth(report->comparable), truth(report->cut_off),
           truth(report->diverged));
    if (report->diverged)
        printf(", \"diverged_tick\": %" PRIu64 ", \"recorded_hash\": \"%016" PRIx64 "\"",
               report->diverged_tick, report->recorded_hash);
}

static void tell_of_faults(const char *path, const zoe_replay_report *report) {
    if (report->cut_off)
        notify("%s was cut off; its last whole tick is %" PRIu64, path, report->last_tick);
    if (!report->comparable)
        notify("%s is from physics revision %u and this is %u, so its hashes cannot be compared",
               path, report->physics_revision, zoe_physics_revision());
    if (report->diverged)
        notify("%s diverges at tick %" PRIu64 ": the hash is %016" PRIx64 ", and was recorded as "
               "%016" PRIx64,
               path, report->diverged_tick, report->diverged_hash, report->recorded_hash);
}

exit_status replay_command(const options *given, zoe_engine *engine) {
    const char *path = given->files[0];
    zoe_replay *replay = NULL;
    zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
    tally sum = {0};
    if (!succeeded(zoe_replay_open_file(engine, path, &replay), NULL) ||
        !play(replay, engine, path, &sum, &report)) {
        zoe_replay_destroy(replay);
        return EXIT_BAD_INPUT;
    }
    if (given->json) {
        printf("{");
        print_tally_json(&sum, engine, zoe_replay_world(replay));
        print_verdict_json(&report);
        printf("}\n");
    } else {
        print_tally_text(&sum, engine, zoe_replay_world(replay));
        if (report.comparable && !report.diverged)
            puts("Every tick gave its recorded hash.");
    }
    tell_of_faults(path, &report);
    zoe_replay_destroy(replay);
    return report.diverged ? EXIT_CHECK_FAILED : EXIT_DONE;
}
