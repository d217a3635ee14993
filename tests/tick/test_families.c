/* A family of constraints that the library has never heard of, with three bodies each. */
#include "../store/playground.h"
#include "lab.h"
#include "tick/edit/apply_edits.h"
#include "tick/solve/families.h"
#include "tick/solve/shared/family.h"
#include "tick/solve/solve.h"

enum {
    ENDS = 3,
    BODIES = 3003,
    WIDEST = 16
};

/* A pulley holds the sum of its bodies' speeds along x, each times its ratio, at zero. */
static const float RATIOS[ENDS] = {1, 2, -3};

typedef struct pulley {
    uint32_t partners[ENDS - 1];
} pulley;

typedef struct tackle {
    index_range owned[BODIES];
    pulley pulleys[BODIES];
    float speeds[BODIES]; /* As solved. */
    uint32_t open_tiles, threads;
} tackle;

typedef struct pulley_rows {
    float impulses[WIDEST];
} pulley_rows;

static bool list_pulleys(const step_laws *laws, const void *source, constraint_list *list) {
    (void)laws;
    const tackle *t = source;
    *list = (constraint_list){.owned = COLUMN(t->owned, first),
                              .partners = COLUMN(t->pulleys, partners),
                              .partner_count = ENDS - 1,
                              .form_count = 1,
                              .batch_bytes = {sizeof(pulley_rows)},
                              .weight = RIGID_WEIGHT,
                              .slots = SLOT_FULL};
    return true;
}

static void prepare_pulleys(const batches *run, uint32_t number) {
    (void)number;
    memset(run->rows, 0, run->count * sizeof(pulley_rows));
    memset(run->deltas, 0,
           (size_t)run->count * (ENDS - 1) * run->context->plan->width * sizeof *run->deltas);
}

/* `first` is the lane of its first partner. */
static void pull(const batches *run, uint32_t first, float *impulse) {
    const solver_context *s = run->context;
    uint32_t second = first + s->plan->width;
    const uint32_t ends[ENDS] = {run->lanes[first].a, run->lanes[first].b, run->lanes[second].b};
    octet *slots[ENDS] = {&run->deltas[first].a, &run->deltas[first].b, &run->deltas[second].b};
    float speed = 0;
    float coupling = 0;
    for (uint32_t k = 0; k < ENDS; k++) {
        const body_frame *frame = &s->frames[local_index(s, ends[k])];
        speed += RATIOS[k] * s->bodies[local_index(s, ends[k])].linear[0];
        coupling +=
            RATIOS[k] * RATIOS[k] * frame->inverse_mass * (float)rank_degree(s->plan, ends[k] - 1);
    }
    *impulse -= speed / coupling;
    for (uint32_t k = 0; k < ENDS; k++)
        *slots[k] = octet_of(v3(RATIOS[k] * *impulse, 0, 0), v3_all(0));
}

static void collide_pulleys(const batches *run, uint32_t number) {
    (void)number;
    uint32_t width = run->context->plan->width;
    for (uint32_t batch = 0; batch < run->count; batch++)
        for (uint32_t k = 0, first = batch * (ENDS - 1) * width; k < width; k++)
            if (run->lanes[first + k].item != NO_INDEX)
                pull(run, first + k, &((pulley_rows *)run->rows)[batch].impulses[k]);
}

static const constraint_family PULLEY_FAMILY = {
    list_pulleys, {[PASS_PREPARE] = prepare_pulleys, [PASS_COLLIDE] = collide_pulleys}};

static void keep_speeds(const void *job, const solver_context *s, const tile *of) {
    float *speeds = *(float *const *)job;
    for (uint32_t rank = of->first; rank < of->end; rank++)
        speeds[awake_index(s->plan, rank)] =
            s->dynamics[local_index(s, rank + 1)].velocity.linear[0];
}

static float mass_at(uint32_t i) {
    return (float)(1 + i % 5);
}

static float speed_at(uint32_t i) {
    return (float)(i % 7) - 2;
}

static void solve_step(zoe_engine *engine, const draft *d, uint32_t substeps, tackle *t) {
    const workspace work = zoe__open_workspace(engine);
    zoe_settings settings = d->world->settings;
    settings.substeps = substeps;
    const step_laws laws = laws_of(&settings, 0);
    const body_set bodies = zoe__bodies_of(d);
    body_forces forces;
    constraint_set constraints;
    island_set islands;
    solver_plan plan;
    solution solved;
    MUST(zoe__find_forces(&work, &laws, &bodies, &forces));
    zoe__list_constraints(&work, &laws, &(contact_set){0}, &(joint_links){0}, &(wheel_links){0},
                          &constraints);
    add_family(&laws, &PULLEY_FAMILY, t, &constraints);
    MUST(zoe__find_islands(&work, &laws, &bodies, &forces, &constraints, &islands));
    MUST(zoe__plan_solver(&work, &laws, &forces, &constraints, &islands, &plan));
    float *speeds = t->speeds;
    MUST(zoe__solve(&work, &laws, &bodies, &forces, &islands, &plan,
                    (tile_sink){keep_speeds, &speeds}, &solved));
    t->threads = zoe_engine_threads(engine);
    t->open_tiles = plan.tiling.open_count;
}

/* Every `spacing`-th body owns a pulley with the next two. */
static void solve_pulleys(uint32_t spacing, uint32_t threads, uint32_t substeps, tackle *t) {
    playground p = open_playground(NULL, 0);
    for (uint32_t i = 0; i < BODIES; i++) {
        zoe_body_desc desc = toy_at(&p, BALL, 0, 0, 2.0 * i);
        desc.mass = mass_at(i);
        desc.velocity.x = speed_at(i);
        spawn(&p, desc);
        t->owned[i] = (index_range){i, i + (i % spacing == 0 && i + 2 < BODIES)};
        t->pulleys[i] = (pulley){{i + 1, i + 2}};
    }
    zoe_engine *engine =
        make_crowded_engine((zoe_engine_desc){sizeof(zoe_engine_desc), .threads = threads});
    draft d;
    MUST(zoe__engine_claim(engine));
    MUST(zoe__draft_start(&d, engine, p.world));
    MUST(zoe__apply_edits(&d, p.edits));
    solve_step(engine, &d, substeps, t);
    (void)zoe__draft_finish(&d, ZOE_ERROR_LIMIT, NULL);
    zoe__engine_yield(engine);
    zoe_engine_destroy(engine);
    close_playground(&p);
}

static void three_bodies_share_a_blow_by_their_ratios_and_masses(void **state) {
    (void)state;
    static tackle t;
    solve_pulleys(ENDS, 2, 60, &t);
    assert_int_equal(t.open_tiles, 0);
    for (uint32_t first = 0; first < BODIES; first += ENDS) {
        float speed = 0;
        float coupling = 0;
        for (uint32_t k = 0; k < ENDS; k++) {
            speed += RATIOS[k] * speed_at(first + k);
            coupling += RATIOS[k] * RATIOS[k] / mass_at(first + k);
        }
        for (uint32_t k = 0, i = first; k < ENDS; k++, i++)
            assert_close(t.speeds[i], speed_at(i) - RATIOS[k] * speed / coupling / mass_at(i),
                         1e-4);
    }
}

static void
a_chain_of_them_across_open_tiles_holds_and_has_the_same_bits_on_any_threads(void **state) {
    (void)state;
    static tackle alone;
    static tackle shared;
    solve_pulleys(2, 1, 60, &alone);
    solve_pulleys(2, 3, 60, &shared);
    assert_true(alone.open_tiles > 1);
    /* A build without OpenMP has one thread. */
    assert_true(shared.threads == 1 || shared.open_tiles != alone.open_tiles);
    assert_memory_equal(alone.speeds, shared.speeds, sizeof alone.speeds);
    double gained = 0; /* The ratios sum to zero, so a pulley makes no momentum. */
    for (uint32_t i = 0; i < BODIES; i++)
        gained += (double)mass_at(i) * (alone.speeds[i] - speed_at(i));
    assert_close(gained, 0, 0.01);
    for (const float *v = alone.speeds; v + 2 < alone.speeds + BODIES; v += 2)
        assert_close(RATIOS[0] * v[0] + RATIOS[1] * v[1] + RATIOS[2] * v[2], 0, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_bodies_share_a_blow_by_their_ratios_and_masses),
        cmocka_unit_test(
            a_chain_of_them_across_open_tiles_holds_and_has_the_same_bits_on_any_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
