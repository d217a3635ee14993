/* How a horde is measured, the same way in every engine.
 *
 * A horde costs most once it has closed in, and a large one takes a minute to get there. So a trial
 * starts with the units packed round the player, lets them press together, and then times whole
 * frames: reading positions, steering, and the tick. */
#ifndef ZOE_BENCH_HORDE_TRIAL_H
#define ZOE_BENCH_HORDE_TRIAL_H

#include "horde.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An engine that plays the game. The calls return false if it cannot. */
typedef struct horde_player {
    void *context;
    bool (*open)(void *context, horde_rules rules, const zoe_position *places);
    bool (*step)(void *context, zoe_position player);
    /* Also writes where the units ended. */
    void (*close)(void *context, zoe_position *places);
} horde_player;

typedef struct horde_result {
    uint32_t units;
    double seconds; /* Of a frame, on average. */
    double overlap; /* The mean over the pairs that overlap, as a share of the radius. */
} horde_result;

/* Plays with a given number of units. */
bool horde_try(const horde_player *player, uint32_t units, horde_result *result);

/* Finds the most units whose frames fit in 1/60 s with an overlap under 5%, to within 3% of that
 * number; 0 if none were found. `beyond` is the least number that did not fit. A quick search
 * stops after two trials. */
bool horde_search(const horde_player *player, bool quick, horde_result *most, horde_result *beyond);

#ifdef __cplusplus
}
#endif
#endif
