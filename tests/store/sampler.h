/* What the files tests/data/format-N-full.* hold: a world with every kind of shape, body and joint,
 * and a recording of every kind of edit. Those files are never made again, so neither may change.
 * It uses only calls that the first release had. */
#ifndef ZOE_TESTS_SAMPLER_H
#define ZOE_TESTS_SAMPLER_H

#include "playground.h"

enum {
    SAMPLE_JOINTS = 5,
    SAMPLE_TICK = 91
};

/* The base of the pinned delta, in tests/data. */
#define SAMPLE_BASE "format-2-full.snapshot"

/* Fills an empty playground, and runs it to SAMPLE_TICK. Some of it is asleep by then. */
void make_sample_world(playground *p);

/* Writes the edits of one step, or returns false after the last. The odd steps are ticks. */
bool write_sample_step(playground *p, uint32_t step);

/* A hash of all that the public API shows of a world and that no physics revision affects. */
uint64_t digest_of(const zoe_world *world);

#endif
