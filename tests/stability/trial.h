/* A trial is a test that goes on after a figure misses, so that one run shows every miss. In the
 * environment:
 *
 *   ZOE_TEST_KINDS     a pattern for the names of the tests to run, such as "*rope*"
 *   ZOE_TEST_FIGURES   1 prints every figure, not only the misses
 *   ZOE_TEST_SUBSTEPS  sets the substeps */
#ifndef ZOE_TESTS_TRIAL_H
#define ZOE_TESTS_TRIAL_H

#include "../joints/rig.h"
#include "terrain.h"

#include <stdlib.h>

typedef struct trial {
    void (*play)(lab *l);
} trial;

void run_trial(void **state);
#define TRIAL(function)                                                        \
    {                                                                          \
        .name = #function, .test_func = run_trial, .initial_state = &(trial) { \
            function                                                           \
        }                                                                      \
    }
#define RUN_TRIALS(tests) \
    (cmocka_set_test_filter(getenv("ZOE_TEST_KINDS")), cmocka_run_group_tests(tests, NULL, NULL))

/* A number from the environment. */
uint32_t chosen(const char *variable, uint32_t otherwise);

/* The default settings but for gravity. Unlike in_space, they let bodies sleep. */
zoe_settings weightless(void);

/* Starts an empty world, and names it for the figures that follow. */
__attribute__((format(printf, 3, 4))) void begin(lab *l, zoe_settings settings, const char *format,
                                                 ...);

void note_figure(const char *what, double value, double low, double high);
#define expect_between(what, value, low, high) note_figure(what, (double)(value), low, high)
#define expect_at_most(what, value, most) expect_between(what, value, -DBL_MAX, most)

/* As `run`, and fails if a body has been despawned. */
void play(lab *l, int ticks);
/* Everything is asleep by then, with no speed or spin left. */
void expect_rest(lab *l, double seconds);

/* The greatest figures of some ticks, for the bodies whose ids count up from `first`. */
typedef struct peaks {
    double energy; /* Of all together, as the height that their weight would have for it. */
    double speed;
    double gap; /* Of any joint that has one anchor for both bodies. */
} peaks;

/* The first is of the present world alone. */
peaks peaks_now(const lab *l, zoe_body_id first, uint32_t count);
peaks peaks_over(lab *l, int ticks, zoe_body_id first, uint32_t count);

double distance_from(const lab *l, zoe_body_id id, vec3 place);
/* One of the body's own directions, in the world's frame. */
vec3 heading_of(const lab *l, zoe_body_id id, vec3 own);
double degrees_between(vec3 a, vec3 b);

#endif
