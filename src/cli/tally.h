/* The sum of the engine's figures over a run, and how it is printed. */
#ifndef ZOE_CLI_TALLY_H
#define ZOE_CLI_TALLY_H

#include <zoetrope/zoetrope.h>

enum {
    PHASE_COUNT = ZOE_PHASE_PUBLISH + 1
};

typedef struct tally {
    uint64_t ticks;
    zoe_tick_stats latest;
    uint64_t body_ticks, contact_ticks, barriers, effort, retaken_bodies;
    uint64_t peak_bytes;
    uint64_t threads; /* The most that ran any tick. */
    double seconds, worst_seconds, serial_seconds;
    double phase_seconds[PHASE_COUNT];
} tally;

/* Adds the engine's latest tick. */
void count_tick(const zoe_engine *engine, tally *sum);

/* Prints the members of a JSON object, without its braces. `world` is the last one. */
void print_tally_json(const tally *sum, const zoe_engine *engine, const zoe_world *world);

void print_tally_text(const tally *sum, const zoe_engine *engine, const zoe_world *world);

#endif
