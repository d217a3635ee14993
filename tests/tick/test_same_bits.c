/* A tick is a pure function of the world and the edits, and local. */
#include "hard_islands.h"

#include <stdlib.h>

enum {
    TICKS = 45,
    JUMBLE = 40
};

static void put_any(lab *l, const zoe_shape *shape, vec3 at) {
    zoe_body_desc desc = body_at(shape, at.x, at.y, at.z);
    desc.rotation = any_rotation(l->f);
    desc.velocity = in_cube(l->f, 2);
    desc.restitution = max_f(between(l->f, -1, 1), 0);
    desc.drag = max_f(between(l->f, -4, 1), 0);
    desc.rolling_resistance = max_f(between(l->f, -0.4F, 0.1F), 0);
    put(l, desc);
}

/* One island too large for a worker, with enough pairs for the parallel sort; many small islands;
 * sizes from 4 cm to 20 m; and columns that fall asleep, one of which is then struck. */
static void build_mixed_world(lab *l) {
    put_ground(l);
    for (int i = 0; i < 3600; i++) {
        int column = i % 15;
        int row = i / 15 % 15;
        int layer = i / 225;
        zoe_body_desc desc =
            (i % 7 ? particle_at : body_at)(l->ball, column * 0.99, 0.5 + layer * 0.99, row * 0.99);
        put(l, moving(desc, in_cube(l->f, 0.3F)));
    }
    for (uint32_t i = 0; i < 240; i++) {
        vec3 heap = v3(30 + (float)(i % 20) * 5, 1.5F, 0);
        float size = i % 3 ? 0.5F : between(l->f, 0.02F, 0.3F);
        put_any(l, any_solid(l->f, i / 20 % SOLID_TYPES, size), v3_add(heap, in_cube(l->f, 1)));
    }
    put_any(l, make_box(l->f, 10, 1, 1), v3(60, 9, 3));
    put(l, moving(kinematic_at(l->cube, -1.2, 0.5, 3), v3(2, 0, 0)));
    zoe_body_desc sensor = kinematic_at(make_ball(l->f, 3), 28, 1, 0);
    sensor.flags = ZOE_BODY_SENSOR;
    put(l, moving(sensor, v3(20, 0, 0)));
    for (int i = 0; i < 20; i++)
        put_column(l, -10 - 2 * i, 2);
    put(l, moving(body_at(l->ball, -10, 3, -14), v3(0, 1, 20)));
    commit(l);
}

/* Folds the world and the events of every tick into one number. */
static uint64_t story_of(const lab *l, zoe_engine_desc desc, size_t *seen) {
    zoe_engine *engine = make_crowded_engine(desc);
    zoe_world *world = zoe_world_retain(l->world);
    uint64_t story = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        assert_ok(zoe_advance(engine, &world, NULL));
        size_t count = 0;
        const zoe_event *events = zoe_world_events(world, &count);
        for (size_t i = 0; i < count * sizeof *events; i++)
            story = story * 31 + ((const unsigned char *)events)[i];
        for (size_t i = 0; seen && i < count; i++)
            seen[events[i].kind]++;
        story = story * 31 + zoe_world_hash(world);
    }
    zoe_world_release(world);
    zoe_engine_destroy(engine);
    return story;
}

/* Runs of uneven lengths, last first, on workers taken in turn. */
static void run_backwards(void *context, zoe_job_fn work, void *job, uint32_t count,
                          uint32_t grain) {
    uint32_t *calls = context;
    while (count > 0) {
        uint32_t length = min_u(count, 1 + *calls * 7919 % (2 * grain));
        work(job, count - length, count, ++*calls % 5);
        count -= length;
    }
}

static void check_every_engine(lab *l) {
    const zoe_engine_desc plain = {sizeof plain, .threads = 1};
    uint64_t expected = story_of(l, plain, l->seen);
    zoe_engine_desc desc = plain;
    for (desc.threads = 2; desc.threads <= 8; desc.threads += desc.threads == 2 ? 1 : 5)
        assert_int_equal(story_of(l, desc, NULL), expected);
    desc = plain;
    for (desc.simd = ZOE_SIMD_SCALAR; zoe_simd_name(desc.simd); desc.simd++)
        if (zoe_simd_supported(desc.simd))
            assert_int_equal(story_of(l, desc, NULL), expected);
    desc = plain;
    desc.pair_finder = ZOE_PAIRS_ALL;
    assert_int_equal(story_of(l, desc, NULL), expected);

    uint32_t calls = 0;
    desc = plain;
    desc.threads = 5;
    desc.schedule = run_backwards;
    desc.scheduler_context = &calls;
    assert_int_equal(story_of(l, desc, NULL), expected);
    assert_true(calls > 0);
}

static void threads_widths_finders_and_schedulers_give_one_hash(void **state) {
    lab *l = *state;
    build_mixed_world(l);
    check_every_engine(l);
    for (int kind = ZOE_EVENT_CONTACT_END; kind <= ZOE_EVENT_SLEEP; kind++)
        assert_between(l->seen[kind], 1, INFINITY);
}

/* A long strip, so that passes follow each other in waves. Most tiles have only particles; where a
 * tile ends, and so which kernels a particle meets, differs from engine to engine. */
static void they_give_one_hash_for_a_planar_crowd_too(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.planar = 1;
    settings.wind = v3(1, 0, 0);
    start(l, settings);
    put_ground(l);
    for (int i = 0; i < 6000; i++) {
        int column = i / 6;
        zoe_body_desc desc = (i % 1900 == 700 ? body_at : particle_at)(
            l->ball, column * 0.99, 0.5 + i % 6 * 0.99, between(l->f, 0, 0.05F));
        desc.drag = i % 3 ? 0 : 2;
        desc.quadratic_drag = i == 3600 ? 1 : 0;
        desc.locks = i % 50 ? 0 : ZOE_LOCK_X;
        put(l, moving(desc, v3(between(l->f, -1, 1), between(l->f, -1, 0), 0)));
    }
    commit(l);
    check_every_engine(l);
    assert_between(l->seen[ZOE_EVENT_CONTACT_BEGIN], 1000, INFINITY);
}

static void they_give_one_hash_for_islands_that_take_the_tick_again(void **state) {
    lab *l = *state;
    put_ground(l);
    for (int i = 0; i < 4 * HARD_KINDS; i++)
        put_hard_island(l, (hard_kind)(i % HARD_KINDS), 50 * (float)i);
    commit(l);
    check_every_engine(l);
    assert_between(retakes_over(l, TICKS), 4 * HARD_KINDS, INFINITY);
}

static void ticking_leaves_the_old_world_and_the_edits_untouched(void **state) {
    lab *l = *state;
    build_mixed_world(l);
    run(l, 35);
    zoe_world *old = zoe_world_retain(l->world);
    uint64_t hash = zoe_world_hash(old);
    zoe_body_state before[3900];
    zoe_body_id ids[COUNT_OF(before)];
    size_t count = 0;
    assert_ok(zoe_world_bodies(old, ids, COUNT_OF(ids), &count));
    assert_ok(zoe_world_states(old, ids, count, before));
    for (size_t i = 1; i < count; i += 3)
        assert_ok(i % 2 ? zoe_despawn(l->edits, ids[i])
                        : zoe_set_velocity(l->edits, ids[i], v3_all(1)));
    zoe_world *twins[2];
    assert_ok(zoe_tick(l->f->engine, old, l->edits, &twins[0]));
    assert_ok(zoe_tick(l->f->engine, old, l->edits, &twins[1]));
    assert_int_equal(zoe_world_hash(twins[0]), zoe_world_hash(twins[1]));
    zoe_world_release(twins[0]);
    zoe_world_release(twins[1]);
    run(l, 5);

    assert_int_equal(zoe_world_hash(old), hash);
    for (size_t i = 0; i < count; i++) {
        zoe_body_state now;
        assert_ok(zoe_world_body_state(old, ids[i], &now));
        assert_memory_equal(&now, &before[i], sizeof now);
    }
    zoe_world_release(old);
}

/* Bodies that tumble into a heap, beside a pair at rest, with ids among those of the stream. */
static void describe_jumble(lab *l, zoe_body_desc *jumble) {
    for (uint32_t i = 0; i < JUMBLE; i++) {
        vec3 at = in_cube(l->f, 1.5F);
        jumble[i] = i % 5 ? body_at(any_solid(l->f, i % SOLID_TYPES, 0.5F), at.x, at.y + 2, at.z)
                          : particle_at(l->ball, at.x, at.y + 2, at.z);
        jumble[i].velocity = in_cube(l->f, 2);
        if (i < 2)
            jumble[i] = body_at(l->cube, 20, 0.5 + i, 0);
        jumble[i].position.z -= 500;
        jumble[i].id = i % 2 ? i : 2 * ZOE_FIRST_AUTOMATIC_ID + i;
    }
}

static void distant_bodies_and_the_order_of_creation_change_no_bits(void **state) {
    lab *l = *state;
    zoe_body_desc jumble[JUMBLE];
    describe_jumble(l, jumble);
    uint64_t alone[JUMBLE];
    uint64_t hash = 0;
    for (int variant = 0; variant < 3; variant++) {
        start(l, on_earth());
        if (variant == 2)
            build_mixed_world(l);
        else
            put_ground(l);
        for (int i = 0; i < JUMBLE; i++)
            put(l, jumble[variant ? JUMBLE - 1 - i : i]);
        run(l, 60);
        for (int i = 0; i < JUMBLE; i++) {
            if (variant == 0)
                alone[i] = bits_of(l, jumble[i].id);
            assert_int_equal(bits_of(l, jumble[i].id), alone[i]);
        }
        if (variant == 1)
            assert_int_equal(zoe_world_hash(l->world), hash);
        hash = zoe_world_hash(l->world);
    }
}

static void a_kinematic_floor_passes_nothing_between_the_bodies_on_it(void **state) {
    lab *l = *state;
    uint64_t bits[2];
    for (int company = 0; company < 2; company++) {
        start(l, on_earth());
        put(l, moving(kinematic_at(make_box(l->f, 20, 0.5F, 20), 0, -0.5, 0), v3(0.3F, 0, 0)));
        zoe_body_id first = put_column(l, 0, 3);
        for (int i = 0; i < 30 * company; i++)
            put_any(l, l->cube, v3(12, 1 + (float)i, 0));
        run(l, 60);
        bits[company] = bits_of(l, first + 2);
    }
    assert_int_equal(bits[0], bits[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(threads_widths_finders_and_schedulers_give_one_hash),
        LAB_TEST(they_give_one_hash_for_a_planar_crowd_too),
        LAB_TEST(they_give_one_hash_for_islands_that_take_the_tick_again),
        LAB_TEST(ticking_leaves_the_old_world_and_the_edits_untouched),
        LAB_TEST(distant_bodies_and_the_order_of_creation_change_no_bits),
        LAB_TEST(a_kinematic_floor_passes_nothing_between_the_bodies_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
