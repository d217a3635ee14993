/* In random worlds no energy is gained, no body is lost, with drag all sleep, and a saved copy goes
 * on with the same bits at other widths and thread counts. The environment chooses what to try:
 *
 *   ZOE_TEST_SEED      the first seed (0)
 *   ZOE_TEST_WORLDS    how many of each kind (8); the rarer kinds get a quarter or an eighth
 *   ZOE_TEST_KINDS     a pattern for the tests' names, such as "machines*" or "*drag*"
 *   ZOE_TEST_COPIES    0 skips the saved copies, which take most of the time
 *   ZOE_TEST_FINER     multiplies the tick rate
 *   ZOE_TEST_SUBSTEPS  sets the substeps
 *   ZOE_TEST_KEEP      a folder for a snapshot of the start of each world that fails */
#include "random_worlds.h"
#include "trial.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>

static const double MOST_GAIN = 0.02;
static const double PLAIN_SECONDS = 8;
static const double DAMPED_SECONDS = 30;
static const uint32_t TICKS_A_COPY = 30;

typedef struct kind {
    const char *name;
    draw_world_fn *draw;
    bool damped;
    uint32_t rarity; /* It gets one world for each so many of the commonest kinds. */
} kind;

static const kind PILE = {"pile", draw_pile, false, 1};
static const kind DAMPED_PILE = {"damped_pile", draw_pile, true, 1};
static const kind DAMPED_SPECIAL_PILE = {"damped_special_pile", draw_special_pile, true, 4};

typedef enum fault {
    REFUSED,
    LOST,
    GAINED,
    AWAKE,
    UNSAVED,
    DIVERGED,
    FAULTS
} fault;

static const char *const FAULT_NAMES[FAULTS] = {"refused a tick", "lost a body",  "gained energy",
                                                "stayed awake",   "did not load", "diverged"};

typedef struct survey {
    lab *l; /* Of the world under way, or NULL between two. */
    const kind *kind;
    uint32_t seed;
    random_world drawn;
    zoe_world *first, *copy;
    zoe_engine *copy_engine;
    bool failed;
    uint32_t faults[FAULTS]; /* Of all the worlds so far. */
} survey;

__attribute__((format(printf, 3, 4))) static void report(survey *s, fault what, const char *format,
                                                         ...) {
    va_list figures;
    va_start(figures, format);
    if (!s->failed)
        printf("%s %u", s->kind->name, s->seed);
    printf("%s %s: ", s->failed ? ";" : ":", FAULT_NAMES[what]);
    vprintf(format, figures);
    va_end(figures);
    s->failed = true;
    s->faults[what]++;
}

static bool is_in_pen(const survey *s, zoe_body_id id) {
    if (!zoe_world_has_body(s->l->world, id))
        return false;
    dvec3 at = info_of(s->l, id).center_of_mass;
    double side = (double)s->drawn.half_width + 0.05;
    return fabs(at.x) < side && fabs(at.z) < side && at.y > -0.05 && at.y < PEN_HEIGHT + 0.05;
}

static bool keeps_its_bodies(survey *s, double seconds) {
    for (uint32_t i = 0; i < s->drawn.count; i++)
        if (!is_in_pen(s, s->drawn.things[i])) {
            report(s, LOST, "body %u at %.2f s", i, seconds);
            return false;
        }
    return true;
}

/* All that lies above y = 0. What springs hold is left out, which can only hide a gain. */
static double energy_in(const survey *s) {
    return energy_of_all(s->l, s->drawn.things[0], s->drawn.count);
}

static void drop_copy(survey *s) {
    zoe_world_release(s->copy);
    zoe_engine_destroy(s->copy_engine);
    s->copy = NULL;
    s->copy_engine = NULL;
}

/* Each copy is loaded into an engine of the next width, and of 1, 2 or 3 threads. */
static bool take_copy(survey *s, uint32_t number) {
    drop_copy(s);
    zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
    desc.threads = 1 + number % 3;
    do
        desc.simd = ZOE_SIMD_SCALAR + number++ % ZOE_SIMD_AVX512;
    while (!zoe_simd_supported(desc.simd));
    assert_ok(zoe_engine_create(&desc, &s->copy_engine));
    zoe_bytes *saved = NULL;
    zoe_status status = zoe_world_save(s->l->f->engine, s->l->world, NULL, &saved);
    if (status == ZOE_OK)
        status = zoe_world_load(s->copy_engine, zoe_bytes_data(saved), zoe_bytes_size(saved), NULL,
                                &s->copy, NULL);
    zoe_bytes_destroy(saved);
    if (status != ZOE_OK)
        report(s, UNSAVED, "%s", zoe_last_error());
    return status == ZOE_OK;
}

static bool copy_agrees(survey *s, uint32_t tick) {
    if (zoe_world_hash(s->copy) == zoe_world_hash(s->l->world))
        return true;
    report(s, DIVERGED, "tick %u, %s, %u threads", tick,
           zoe_simd_name(zoe_engine_simd(s->copy_engine)), zoe_engine_threads(s->copy_engine));
    return false;
}

/* Brings the copy up to the world's tick, and renews it now and then. */
static bool copy_keeps_up(survey *s, uint32_t tick) {
    if (s->copy) {
        assert_ok(zoe_advance(s->copy_engine, &s->copy, NULL));
        if (!copy_agrees(s, tick))
            return false;
    }
    if (s->copy && tick % TICKS_A_COPY != 0)
        return true;
    return take_copy(s, s->seed + tick / TICKS_A_COPY) && copy_agrees(s, tick);
}

static void report_awake(survey *s) {
    float spin = 0;
    for (uint32_t i = 0; i < s->drawn.count; i++)
        spin = max_f(spin, v3_length(spin_of(s->l, s->drawn.things[i])));
    report(s, AWAKE, "%zu of %u, at up to %.3g m/s and %.3g rad/s",
           zoe_world_awake_count(s->l->world), s->drawn.count,
           (double)top_speed(s->l, s->drawn.things[0], s->drawn.count), (double)spin);
}

/* Runs until the time is up, all sleep or a body is lost. Returns the greatest share gained. */
static double watch(survey *s, double tick_rate) {
    lab *l = s->l;
    uint32_t ticks = (uint32_t)(tick_rate * (s->kind->damped ? DAMPED_SECONDS : PLAIN_SECONDS));
    bool copying = chosen("ZOE_TEST_COPIES", 1);
    double at_first = energy_in(s), gain = 0, gained_at = 0;
    for (uint32_t tick = 1; tick <= ticks && zoe_world_awake_count(l->world) > 0; tick++) {
        if (zoe_advance(l->f->engine, &l->world, NULL) != ZOE_OK) {
            report(s, REFUSED, "%s", zoe_last_error());
            return 0;
        }
        copying = copying && copy_keeps_up(s, tick);
        if (!keeps_its_bodies(s, tick / tick_rate))
            return 0;
        double now = energy_in(s) / (at_first + s->drawn.lift_energy) - 1;
        if (!isfinite(now) || now > gain) {
            gain = isfinite(now) ? now : (double)INFINITY;
            gained_at = tick / tick_rate;
        }
    }
    if (gain > MOST_GAIN)
        report(s, GAINED, "%.3g%% at %.2f s", 100 * gain, gained_at);
    if (s->kind->damped && zoe_world_awake_count(l->world) > 0)
        report_awake(s);
    return gain;
}

static void keep_first_world(const survey *s) {
    const char *folder = getenv("ZOE_TEST_KEEP");
    if (!folder)
        return;
    char path[4096];
    snprintf(path, sizeof path, "%s/%s_%u.snapshot", folder, s->kind->name, s->seed);
    if (zoe_world_save_file(s->l->f->engine, s->first, NULL, path) != ZOE_OK)
        fail_msg("%s", zoe_last_error());
}

static void close_world(survey *s) {
    void *state = s->l;
    drop_copy(s);
    zoe_world_release(s->first);
    close_lab(&state);
    s->first = NULL;
    s->l = NULL;
}

static double try_world(survey *s) {
    void *state = NULL;
    assert_int_equal(open_lab(&state), 0);
    s->l = state;
    s->l->f->dice = mix_bits(s->seed);
    s->failed = false;
    zoe_settings settings = on_earth();
    settings.tick_rate *= chosen("ZOE_TEST_FINER", 1);
    settings.substeps = chosen("ZOE_TEST_SUBSTEPS", settings.substeps);
    start(s->l, settings);
    s->drawn = s->kind->draw(s->l, s->kind->damped);
    commit(s->l);
    assert_int_equal(s->l->seen[ZOE_EVENT_EDIT_SKIPPED], 0);
    s->first = zoe_world_retain(s->l->world);
    double gain = watch(s, settings.tick_rate);
    if (s->failed) {
        printf("\n");
        keep_first_world(s);
    }
    close_world(s);
    return gain;
}

static void try_worlds(survey *s, const kind *of) {
    uint32_t first = chosen("ZOE_TEST_SEED", 0), failed = 0;
    uint32_t count = (chosen("ZOE_TEST_WORLDS", 8) + of->rarity - 1) / of->rarity;
    double gain = 0;
    s->kind = of;
    for (s->seed = first; s->seed - first < count; s->seed++) {
        gain = fmax(gain, try_world(s));
        failed += s->failed;
    }
    printf("%s: %u of %u failed", of->name, failed, count);
    for (int i = 0; i < FAULTS; i++)
        if (s->faults[i] > 0)
            printf(", %u %s", s->faults[i], FAULT_NAMES[i]);
    printf("; the greatest gain was %.3g%%\n", 100 * gain);
    assert_int_equal(failed, 0);
}

static void piles_gain_nothing(void **state) {
    try_worlds(*state, &PILE);
}

static void piles_with_drag_sleep(void **state) {
    try_worlds(*state, &DAMPED_PILE);
}

static void machines_gain_nothing(void **state) {
    try_worlds(*state, &(kind){"machine", draw_machine, false, 1});
}

static void machines_with_drag_sleep(void **state) {
    try_worlds(*state, &(kind){"damped_machine", draw_machine, true, 1});
}

static void special_piles_gain_nothing(void **state) {
    try_worlds(*state, &(kind){"special_pile", draw_special_pile, false, 4});
}

static void special_piles_with_drag_sleep(void **state) {
    try_worlds(*state, &DAMPED_SPECIAL_PILE);
}

static void flooded_piles_gain_nothing(void **state) {
    try_worlds(*state, &(kind){"flooded_pile", draw_flooded_pile, false, 4});
}

static void flooded_piles_with_drag_sleep(void **state) {
    try_worlds(*state, &(kind){"damped_flooded_pile", draw_flooded_pile, true, 4});
}

static void rich_machines_gain_nothing(void **state) {
    try_worlds(*state, &(kind){"rich_machine", draw_rich_machine, false, 8});
}

static void rich_machines_with_drag_sleep(void **state) {
    try_worlds(*state, &(kind){"damped_rich_machine", draw_rich_machine, true, 8});
}

static void carts_gain_nothing(void **state) {
    try_worlds(*state, &(kind){"carts", draw_carts, false, 8});
}

static void carts_with_drag_sleep(void **state) {
    try_worlds(*state, &(kind){"damped_carts", draw_carts, true, 8});
}

static void try_seeds(survey *s, const kind *of, const uint32_t *seeds, size_t count) {
    s->kind = of;
    for (size_t i = 0; i < count; i++) {
        s->seed = seeds[i];
        try_world(s);
        assert_false(s->failed);
    }
}

/* In each a heavy body lands on a light one. */
static void crushed_bodies_stay_above_a_mesh(void **state) {
    static const uint32_t seeds[] = {636, 888, 1843};
    try_seeds(*state, &PILE, seeds, COUNT_OF(seeds));
}

/* In each a body rocks or wobbles on a rim. */
static void wobbling_bodies_come_to_rest(void **state) {
    static const uint32_t seeds[] = {173, 244, 1595, 1836};
    try_seeds(*state, &DAMPED_PILE, seeds, COUNT_OF(seeds));
}

/* In each one stands on its end, or leans on something. */
static void lopsided_cylinders_come_to_rest(void **state) {
    static const uint32_t seeds[] = {96, 183, 255, 419};
    try_seeds(*state, &DAMPED_SPECIAL_PILE, seeds, COUNT_OF(seeds));
}

static int open_survey(void **state) {
    *state = calloc(1, sizeof(survey));
    return *state ? 0 : -1;
}

/* cmocka comes here after a crash too. */
static int close_survey(void **state) {
    survey *s = *state;
    if (s->l)
        printf("stopped in the world of seed %u\n", s->seed);
    free(s);
    return 0;
}

#define SURVEY(name) cmocka_unit_test_setup_teardown(name, open_survey, close_survey)

int main(void) {
    const struct CMUnitTest tests[] = {
        SURVEY(piles_gain_nothing),
        SURVEY(piles_with_drag_sleep),
        SURVEY(crushed_bodies_stay_above_a_mesh),
        SURVEY(wobbling_bodies_come_to_rest),
        SURVEY(machines_gain_nothing),
        SURVEY(machines_with_drag_sleep),
        SURVEY(rich_machines_gain_nothing),
        SURVEY(rich_machines_with_drag_sleep),
        SURVEY(special_piles_gain_nothing),
        SURVEY(special_piles_with_drag_sleep),
        SURVEY(lopsided_cylinders_come_to_rest),
        SURVEY(flooded_piles_gain_nothing),
        SURVEY(flooded_piles_with_drag_sleep),
        SURVEY(carts_gain_nothing),
        SURVEY(carts_with_drag_sleep),
    };
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    return RUN_TRIALS(tests);
}
