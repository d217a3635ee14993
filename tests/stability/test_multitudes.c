/* Trials of thousands of bodies or hundreds of parts, which are too slow under a sanitizer. */
#include "props.h"
#include "random_parts.h"

/* Returns the greatest share of its first energy that any of them ever has. */
static double throw_sticks(lab *l) {
    enum {
        STICKS = 3000
    };
    static double at_first[STICKS];
    const zoe_shape *stick = make_box(l->f, 0.02F, 0.2F, 0.04F);
    zoe_body_id first =
        1 + put(l, hilly_floor(l->f, (hills){ZOE_SHAPE_MESH, 40, 1, 0, 0.5F, 0.63F, 1.26F}));
    for (int i = 0; i < STICKS; i++) {
        vec3 at = in_cube(l->f, 15);
        zoe_body_desc desc = body_at(stick, at.x, between(l->f, 0.8F, 1), at.z);
        desc.rotation = even_rotation(l->f);
        desc.spin = in_cube(l->f, 5);
        put(l, apart(moving(desc, v3(0, -9.5F, 0))));
    }
    commit(l);
    for (uint32_t i = 0; i < STICKS; i++)
        at_first[i] = energy_of(l, first + i);
    double share = 0;
    for (int tick = 0; tick < 30; tick++) {
        play(l, 1);
        for (uint32_t i = 0; i < STICKS; i++)
            share = greater(share, energy_of(l, first + i) / at_first[i]);
    }
    return share;
}

static void no_dead_stick_leaves_a_rough_mesh_with_more_energy(lab *l) {
    for (int round = 0; round < 6; round++) {
        begin(l, on_earth(), "round %d", round);
        expect_at_most("greatest share of its energy", throw_sticks(l), 1.02);
    }
}

static void a_slab_of_voxels_lands_and_slides_as_a_box_would(lab *l) {
    static zoe_shape_part voxels[400];
    const zoe_shape *voxel = make_box(l->f, 0.05F, 0.05F, 0.05F);
    for (uint32_t side = 12; side <= 20; side += 8) {
        float middle = (float)(side - 1) / 2;
        for (uint32_t x = 0; x < side; x++)
            for (uint32_t z = 0; z < side; z++)
                voxels[x * side + z] =
                    part_at(voxel, v3_scale(v3((float)x - middle, 0, (float)z - middle), 0.1F));
        const zoe_shape *slab = make_compound(l->f, voxels, side * side);

        begin(l, on_earth(), "%u dropped", side * side);
        put_floor(l);
        zoe_body_id id = put(l, body_at(slab, 0, 1.05, 0));
        float lowest = 1, highest = 0;
        for (int tick = 1; tick <= 180; tick++) {
            play(l, 1);
            lowest = min_f(lowest, place_of(l, id).y);
            highest = tick < 35 ? 0 : max_f(highest, place_of(l, id).y);
        }
        expect_at_most("sink, m", 0.05F - lowest, 0.02);
        expect_at_most("hop, m", highest - 0.05F, 0.02);
        expect_at_most("awake at 3 s", zoe_world_awake_count(l->world), 0);

        /* v^2 / (2 mu g) is 2.124 m. */
        begin(l, on_earth(), "%u sliding", side * side);
        put_floor(l);
        id = put(l, moving(body_at(slab, 0, 0.05, 0), v3(5, 0, 0)));
        play(l, 180);
        expect_between("distance, m", place_of(l, id).x, 2.06, 2.19);
    }
}

/* A square of copies of `corner`, which stands on the bearer, which stands on the floor. */
static void expect_none_to_sink(lab *l, zoe_body_desc bearer, zoe_body_desc corner, uint32_t side,
                                double pitch) {
    put_floor(l);
    zoe_body_id first = 1 + put(l, bearer);
    for (uint32_t z = 0; z < side; z++)
        for (uint32_t x = 0; x < side; x++) {
            zoe_body_desc desc = corner;
            desc.position.x += pitch * x;
            desc.position.z += pitch * z;
            put(l, desc);
        }
    play(l, 120);
    double lowest = DBL_MAX;
    for (uint32_t i = 0; i < side * side; i++)
        lowest = lesser(lowest, state_of(l, first + i).position.y);
    expect_between("sank, m", corner.position.y - lowest, -0.002, 0.002);
}

static void many_light_things_do_not_sink_into_one_body(lab *l) {
    begin(l, on_earth(), "1,024 marbles on a tray");
    expect_none_to_sink(l, weighing(box_at(l, v3(2, 0.05F, 2), v3(0, 0.05F, 0)), 200),
                        ball_at(l, 0.05F, v3(-1.9F, 0.15F, -1.9F)), 32, 0.12);
    begin(l, on_earth(), "4,096 crates on a deck");
    expect_none_to_sink(l, weighing(box_at(l, v3(33, 1, 33), v3(0, 1, 0)), 1e7F),
                        weighing(box_at(l, v3_all(0.25F), v3(-31.5F, 2.25F, -31.5F)), 100), 64, 1);
}

/* Running out of memory is neither. */
static void a_heap_at_one_point_is_solved_within_a_gigabyte_or_refused(lab *l) {
    for (int count = 1000; count <= 2000; count += 1000) {
        zoe_engine_desc desc = ZOE_ENGINE_DESC_INIT;
        desc.threads = 1;
        desc.memory_limit = 1U << 30;
        zoe_engine *engine = NULL;
        assert_ok(zoe_engine_create(&desc, &engine));
        begin(l, on_earth(), "%d cubes", count);
        for (int i = 0; i < count; i++)
            put(l, body_at(l->cube, 0, 0, 0));
        zoe_status status = ZOE_OK;
        for (int tick = 0; tick < 3 && status == ZOE_OK; tick++)
            status = zoe_advance(engine, &l->world, l->edits);
        const char *cause = zoe_last_error();
        if (status != ZOE_OK &&
            (status != ZOE_ERROR_LIMIT || !(strstr(cause, "overlap") || strstr(cause, "too many"))))
            fail_msg("%d cubes: %s: %s", count, zoe_status_name(status), cause);
        zoe_engine_destroy(engine);
    }
}

/* Large islands keep step with each other, so none may take more substeps. This one has too many
 * bodies for inner ticks as well. */
static void a_long_chain_rebounds_at_the_base_effort(lab *l) {
    enum {
        LINKS = 2100
    };
    float speeds[2];
    for (uint32_t limited = 0; limited < 2; limited++) {
        zoe_settings settings = on_earth();
        settings.max_effort = limited ? 1 : settings.max_effort;
        begin(l, settings, "max_effort %u", settings.max_effort);
        put_floor(l);
        zoe_body_desc link = ball_at(l, 0.004F, v3(0, 0.05F, 0));
        link.restitution = 0.5F;
        zoe_body_id last = ZOE_NO_ID;
        for (int i = 0; i < LINKS; i++) {
            link.position.x = 0.01 * i - 5;
            zoe_body_id id = put(l, link);
            if (i > 0)
                join(l,
                     joint_on(ZOE_JOINT_BALL, last, id, v3(0.01F * (float)i - 5.005F, 0.05F, 0)));
            last = id;
        }
        play(l, 7);
        speeds[limited] = velocity_of(l, last).y;
        expect_between("speed of the rebound, m/s", speeds[limited], 0.1, 0.5);
    }
    expect_between("difference, m/s", speeds[0] - speeds[1], 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_long_chain_rebounds_at_the_base_effort),
        TRIAL(no_dead_stick_leaves_a_rough_mesh_with_more_energy),
        TRIAL(a_slab_of_voxels_lands_and_slides_as_a_box_would),
        TRIAL(many_light_things_do_not_sink_into_one_body),
        TRIAL(a_heap_at_one_point_is_solved_within_a_gigabyte_or_refused),
    };
    return RUN_TRIALS(tests);
}
