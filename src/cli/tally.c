#include "cli/tally.h"

#include <inttypes.h>
#include <stdio.h>

void count_tick(const zoe_engine *engine, tally *sum) {
    zoe_tick_stats stats = ZOE_TICK_STATS_INIT;
    zoe_engine_stats(engine, &stats);
    sum->ticks++;
    sum->latest = stats;
    sum->body_ticks += stats.bodies;
    sum->contact_ticks += stats.contacts;
    sum->effort += stats.effort;
    sum->retaken_bodies += stats.retaken_bodies;
    sum->barriers += stats.barriers;
    sum->seconds += stats.seconds;
    sum->serial_seconds += stats.serial_seconds;
    if (stats.seconds > sum->worst_seconds)
        sum->worst_seconds = stats.seconds;
    if (stats.threads > sum->threads)
        sum->threads = stats.threads;
    uint64_t bytes = zoe_engine_memory(engine);
    if (bytes > sum->peak_bytes)
        sum->peak_bytes = bytes;
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        sum->phase_seconds[phase] += zoe_engine_phase_seconds(engine, (zoe_phase)phase);
}

/* With no ticks, only the caller ran. */
static unsigned threads_of(const tally *sum) {
    return sum->ticks ? (unsigned)sum->threads : 1;
}

void print_tally_json(const tally *sum, const zoe_engine *engine, const zoe_world *world) {
    printf("\"bodies\": %zu, \"ticks\": %" PRIu64 ", \"threads\": %u, \"simd\": \"%s\", "
           "\"seconds\": %.9g, \"worst_tick_seconds\": %.9g, \"awake\": %zu, "
           "\"hash\": \"%016" PRIx64 "\", ",
           zoe_world_body_count(world), sum->ticks, threads_of(sum),
           zoe_simd_name(zoe_engine_simd(engine)), sum->seconds, sum->worst_seconds,
           zoe_world_awake_count(world), zoe_world_hash(world));
    printf("\"effort\": %" PRIu64 ", \"retaken_bodies\": %" PRIu64 ", ", sum->effort,
           sum->retaken_bodies);
    printf("\"pairs\": %" PRIu64 ", \"contacts\": %" PRIu64 ", \"joints\": %" PRIu64
           ", \"body_ticks\": %" PRIu64 ", \"contact_ticks\": %" PRIu64 ", \"barriers\": %" PRIu64
           ", \"peak_engine_bytes\": %" PRIu64 ", \"serial_seconds\": %.9g, \"phase_seconds\": {",
           sum->latest.pairs, sum->latest.contacts, sum->latest.joints, sum->body_ticks,
           sum->contact_ticks, sum->barriers, sum->peak_bytes, sum->serial_seconds);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        printf("%s\"%s\": %.9g", phase ? ", " : "", zoe_phase_name((zoe_phase)phase),
               sum->phase_seconds[phase]);
    printf("}");
}

void print_tally_text(const tally *sum, const zoe_engine *engine, const zoe_world *world) {
    printf("bodies   %zu (%zu awake)\n", zoe_world_body_count(world), zoe_world_awake_count(world));
    printf("ticks    %" PRIu64 " in %.3g s", sum->ticks, sum->seconds);
    if (sum->ticks > 0)
        printf(" (mean %.3g ms, worst %.3g ms)", 1e3 * sum->seconds / (double)sum->ticks,
               1e3 * sum->worst_seconds);
    printf("\nthreads  %u (%s)\nhash     %016" PRIx64 "\n", threads_of(sum),
           zoe_simd_name(zoe_engine_simd(engine)), zoe_world_hash(world));
}
