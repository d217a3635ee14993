/* Cloth that lies on the level, and what is on top of it. */
#include "softs.h"

/* 4 m by 1 m, and 1 cm thick. */
static zoe_body_id lay_rug(lab *l, zoe_settings settings, uint32_t fineness) {
    start(l, settings);
    put_ground(l);
    return put_soft(l, make_sheet(l, cloth(), 4, 1, 11 * fineness, 3 * fineness),
                    soft_at(0, 0.005, 0), 2);
}

static zoe_body_desc on_rug(const zoe_shape *shape, float mass, float speed) {
    zoe_body_desc desc = moving(body_at(shape, -1.5, 0.11, 0.03), v3(speed, 0, 0));
    desc.mass = mass;
    return desc;
}

static void what_slides_or_rolls_on_it_does_not_trip(void **state) {
    lab *l = *state;
    const zoe_shape *shapes[] = {make_box(l->f, 0.1F, 0.1F, 0.1F), make_ball(l->f, 0.1F),
                                 make_rod(l->f, ZOE_SHAPE_CAPSULE, 0.1F, 0.2F)};
    for (uint32_t k = 0; k < 2 * COUNT_OF(shapes); k++) {
        lay_rug(l, on_earth(), k % 2 ? 4 : 1);
        zoe_body_desc desc = on_rug(shapes[k / 2], k % 2 ? 50 : 0.5F, 1.5F);
        desc.rotation = (quat){1, 0, 0, 1};
        desc.friction = k / 2 == 0 ? 0 : desc.friction;
        desc.spin.z = k / 2 == 0 ? 0 : -15;
        const zoe_body_id mover = put(l, desc);
        run_for(l, 1.5);
        assert_same_vector(velocity_of(l, mover), v3(1.5F, 0, 0), 0.02);
        assert_close(place_of(l, mover).y, 0.11, 1e-3);
    }
}

static void a_box_stops_on_it_as_friction_says(void **state) {
    lab *l = *state;
    for (uint32_t k = 0; k < 2; k++) {
        lay_rug(l, on_earth(), 2);
        const zoe_body_id box = put(l, on_rug(make_box(l->f, 0.2F, 0.1F, 0.2F), k ? 500 : 1, 2));
        run_until_asleep(l);
        assert_close((double)place_of(l, box).x + 1.5, 4 / (2 * 0.6 * G), 0.03);
        assert_close(place_of(l, box).y, 0.11, 1e-3);
    }
}

static void a_heavy_box_stays_on_it_on_a_slope(void **state) {
    lab *l = *state;
    zoe_settings settings = on_earth();
    settings.gravity = v3(4, -9, 0);
    lay_rug(l, settings, 3);
    const zoe_body_id box = put(l, on_rug(make_box(l->f, 0.25F, 0.1F, 0.25F), 100, 0));
    run_until_asleep(l);
    assert_close(place_of(l, box).x, -1.5, 0.02);
}

static void it_carries_a_box_unless_it_is_snatched_away(void **state) {
    lab *l = *state;
    for (int snatched = 0; snatched < 2; snatched++) {
        start(l, on_earth());
        put_ground(l);
        const zoe_body_id rug =
            put_soft(l, make_sheet(l, cloth(), 1, 1, 11, 11), soft_at(0, 0.005, 0), 0.3F);
        zoe_body_desc desc = body_at(make_box(l->f, 0.1F, 0.1F, 0.1F), 0, 0.11, 0);
        desc.mass = 1;
        const zoe_body_id box = put(l, desc);
        const zoe_body_id hand = put(l, kinematic_at(l->ball, 0, 2, 0));
        for (uint32_t i = 0; i < 11; i++)
            assert_ok(zoe_attach_vertices(l->edits, rug, &i, 1, hand));
        run_for(l, 0.5);
        assert_ok(zoe_set_velocity(l->edits, hand, v3(0, 0, snatched ? -8 : -0.3F)));
        run_for(l, 2);
        assert_close(place_of(l, box).z, snatched ? 0 : -0.6, 0.1);
    }
}

static void a_character_does_not_crumple_it(void **state) {
    lab *l = *state;
    const zoe_body_id rug = lay_rug(l, on_earth(), 2);
    run(l, 1);
    const zoe_character_desc desc = ZOE_CHARACTER_DESC_INIT;
    zoe_character_input input = ZOE_CHARACTER_INPUT_INIT;
    input.velocity.x = 1.5F;
    zoe_character walker = ZOE_CHARACTER_INIT;
    walker.position = (dvec3){-2.5, 0, 0.2};
    for (int tick = 0; tick < 200; tick++) {
        assert_ok(zoe_character_move(l->world, &desc, NULL, &input, &walker, l->edits));
        run(l, 1);
    }
    assert_close(walker.position.x, 2.5, 0.2);
    assert_close(vertices_of(l, rug)->high.x - vertices_of(l, rug)->low.x, 4, 0.01);
}

static void a_coarse_cloth_comes_to_rest_on_curves_and_edges(void **state) {
    lab *l = *state;
    const zoe_shape *shapes[] = {make_ball(l->f, 0.3F), make_box(l->f, 0.4F, 0.3F, 0.4F)};
    static const uint32_t sides[] = {9, 13, 15, 13, 17, 19};
    for (size_t k = 0; k < COUNT_OF(sides); k++) {
        start(l, on_earth());
        put_ground(l);
        put(l, fixed_at(shapes[k % 2], 0, 0.3, 0));
        const zoe_body_id sheet = put_soft(
            l, make_sheet(l, cloth(), 1.2F, 1.2F, sides[k], sides[k]), soft_at(0, 0.7, 0), 0.5F);
        run_until_asleep(l);
        assert_between(vertices_of(l, sheet)->high.y, 0.58, 0.64);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(what_slides_or_rolls_on_it_does_not_trip),
        LAB_TEST(a_box_stops_on_it_as_friction_says),
        LAB_TEST(a_heavy_box_stays_on_it_on_a_slope),
        LAB_TEST(it_carries_a_box_unless_it_is_snatched_away),
        LAB_TEST(a_character_does_not_crumple_it),
        LAB_TEST(a_coarse_cloth_comes_to_rest_on_curves_and_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
