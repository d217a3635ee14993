/* Usage: verify_replays REPLAY...
 * Checks pinned replays at every SIMD width that this build and this processor have, on 1 and 3
 * threads, and under a caller's changed floating-point modes. It needs only the library, so it runs
 * wherever that does. */
#include "../motion/hostile_mode.h"
#include "tour.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <zoetrope/zoetrope.h>

/* Of the results of the exact functions, which no change to the solver moves. */
#define PINNED_FUNCTIONS UINT64_C(0x11CE6890536DDE79)

static uint64_t hash_of_functions(void) {
    uint64_t hash = 0;
    for (int i = -2000; i < 2000; i++) {
        /* These products are exact, so the caller's mode cannot change the arguments. */
        double x = i * (i % 7 ? 0x1p-7 : 0x1p70);
        float f = (float)i * 0.125F;
        zoe_vec3 v = {f, 1, 2};
        zoe_projectile shot = zoe_projectile_step((zoe_projectile){.velocity = v}, v, 0.5F, f);
        const double results[] = {zoe_sin(x),
                                  zoe_cos(x),
                                  zoe_atan2(x, 3),
                                  zoe_exp(x),
                                  shot.position.x,
                                  zoe_jump_height_with_fall(7, f, 3, 2),
                                  zoe_jump_speed_for_height(f, 3),
                                  zoe_decay_factor(f, 0.0625F)};
        for (size_t k = 0; k < sizeof results / sizeof *results; k++) {
            uint64_t bits = 0;
            memcpy(&bits, &results[k], sizeof bits);
            hash = (hash ^ bits ^ hash >> 29) * UINT64_C(0x9E3779B97F4A7C15);
        }
    }
    return hash;
}

/* Runs the mover and the queries again, in the steps in which make_replays recorded them. */
static bool tour_reaches(zoe_engine *engine, uint64_t hash) {
    tour state;
    zoe_world *world = NULL;
    zoe_edits *edits = NULL;
    bool sound = zoe_world_create(engine, NULL, &world) == ZOE_OK &&
                 zoe_edits_create(engine, world, 0, &edits) == ZOE_OK;
    for (int tick = 0; sound && tick <= TOUR_TICKS; tick++)
        sound = tour_script(&state, engine, world, edits, tick) &&
                (tick % 5 != 0 || zoe_commit(engine, &world, edits) == ZOE_OK) &&
                (tick == 0 || zoe_advance(engine, &world, edits) == ZOE_OK);
    sound = sound && zoe_world_hash(world) == hash;
    zoe_edits_destroy(edits);
    zoe_world_release(world);
    return sound;
}

static bool check(const char *path, zoe_simd simd, uint32_t threads, bool hostile) {
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.simd = simd;
    desc.threads = threads;
    zoe_engine *engine = NULL;
    zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
    set_hostile_mode(hostile);
    bool mode = in_hostile_mode();
    bool sound = zoe_engine_create(&desc, &engine) == ZOE_OK &&
                 zoe_replay_verify_file(engine, path, &report) == ZOE_OK;
    bool toured = !sound || !strstr(path, "tour.replay") || tour_reaches(engine, report.hash);
    bool mode_kept = mode == in_hostile_mode();
    set_hostile_mode(false);
    zoe_engine_destroy(engine);
    if (sound && toured && mode_kept && !report.cut_off)
        return true;
    printf("%s, %u threads, %s modes: %s\n", zoe_simd_name(simd), threads,
           hostile ? "changed" : "default",
           !sound      ? zoe_last_error()
           : !toured   ? "the mover or a query gave other bits"
           : mode_kept ? "a replay is cut off"
                       : "the mode was not put back");
    return false;
}

int main(int argc, char **argv) {
    int failures = argc < 2;
    for (int hostile = 0; hostile < 2; hostile++) {
        set_hostile_mode(hostile);
        uint64_t hash = hash_of_functions();
        set_hostile_mode(false);
        if (hash != PINNED_FUNCTIONS)
            failures += printf("the exact functions hash to %016" PRIX64 "\n", hash) > 0;
    }
    char widths[64] = "";
    for (zoe_simd simd = ZOE_SIMD_SCALAR; zoe_simd_name(simd); simd++) {
        if (!zoe_simd_supported(simd))
            continue;
        (void)snprintf(widths + strlen(widths), 10, " %s", zoe_simd_name(simd));
        for (int i = 1; i < argc; i++)
            failures += !check(argv[i], simd, 1, false) + !check(argv[i], simd, 3, true);
    }
    printf("%d replays at%s: %d failures\n", argc - 1, widths, failures);
    return failures > 0 || !widths[0];
}
