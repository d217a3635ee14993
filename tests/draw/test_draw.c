/* The lines of a world lie where its shapes, contacts and joints are. */
#include "../joints/rig.h"

#include "drawing.inc"

enum {
    MOST_LINES = 4096
};

static zoe_line lines[MOST_LINES];

static size_t draw_with(const lab *l, zoe_draw_desc desc) {
    size_t count = 0;
    assert_ok(zoe_world_draw(l->world, &desc, lines, MOST_LINES, &count));
    assert_in_range(count, 0, MOST_LINES);
    return count;
}

static size_t draw(const lab *l, uint32_t kinds) {
    zoe_draw_desc desc = ZOE_DRAW_DESC_INIT;
    desc.kinds = kinds;
    desc.size = 1;
    const size_t count = draw_with(l, desc);
    for (size_t i = 0; i < count; i++)
        assert_true(lines[i].kind & kinds);
    return count;
}

static double length_of(size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += v3_length(dv3_sub(lines[i].to, lines[i].from));
    return sum;
}

static bool some_line_ends_at(size_t count, double x, double y, double z) {
    for (size_t i = 0; i < count; i++)
        if (v3_length(dv3_sub(lines[i].to, (dvec3){x, y, z})) < 2e-3F)
            return true;
    return false;
}

static void outlines_lie_on_their_shapes_and_have_their_lengths(void **state) {
    lab *l = *state;
    const double circle = 48 * sin(TURN / 48);
    const vec3 tips[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    const zoe_shape_part parts[] = {part_at(l->cube, v3(0, 2, 0)), part_at(l->ball, v3(3, 0, 0))};
    const struct {
        const zoe_shape *shape;
        double length;
    } cases[] = {{l->ball, 1.5 * circle},
                 {make_box(l->f, 1, 2, 3), 48},
                 {make_rod(l->f, ZOE_SHAPE_CAPSULE, 0.5F, 1), 2 * circle + 8},
                 {make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.5F, 1), circle + 8},
                 {make_hull(l->f, tips, 6), 12 * sqrt(2)},
                 {make_compound(l->f, parts, 2), 12 + 1.5 * circle}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start(l, in_space());
        zoe_body_desc desc = body_at(cases[i].shape, 1e6, 2, 3);
        desc.rotation = (quat){1, 2, 3, 4};
        const zoe_body_id id = put(l, desc);
        commit(l);
        const size_t count = draw(l, ZOE_LINE_SHAPE);
        assert_close(length_of(count), cases[i].length, 1e-3);
        const dvec3 center = info_of(l, id).center_of_mass;
        for (size_t k = 0; k < count; k++) {
            zoe_hit hit;
            assert_ok(zoe_world_closest_point(l->world, &(zoe_point_query){lines[k].from, 1, 0},
                                              NULL, &hit));
            assert_true(hit.body == id && lines[k].id == id && lines[k].flags == 0);
            assert_close(hit.distance, 0, 1e-4);
        }
        assert_int_equal(draw(l, ZOE_LINE_CENTER), 3);
        assert_close(
            v3_length(v3_add(dv3_sub(lines[1].from, center), dv3_sub(lines[1].to, center))), 0,
            1e-5);
    }
}

static void only_what_is_in_view_is_drawn(void **state) {
    lab *l = *state;
    static const float heights[21 * 21];
    put(l, fixed_at(make_shape(l->f, (zoe_shape_desc){.type = ZOE_SHAPE_HEIGHTFIELD,
                                                      .heights = heights,
                                                      .columns = 21,
                                                      .rows = 21,
                                                      .spacing_x = 1,
                                                      .spacing_z = 1}),
                    0, 0, 0));
    const zoe_body_id far = put(l, fixed_at(make_plane(l->f), 0, -500, 0));
    commit(l);
    assert_int_equal(draw(l, ZOE_LINE_SHAPE), 3 * 800 + 42);
    zoe_draw_desc desc = ZOE_DRAW_DESC_INIT;
    desc.center = (dvec3){7, 0.1, 9};
    desc.radius = 0.2F;
    assert_int_equal(draw_with(l, desc), 2 * 6); /* Six triangles meet there. */
    assert_int_equal(lines_near(l->world, (dvec3){900, -500, 70}, lines, MOST_LINES), 42);
    assert_true(lines[0].id == far && lines[0].flags == ZOE_LINE_STATIC);
    assert_true(some_line_ends_at(42, 910, -500, 80));
}

static void a_retained_world_shows_its_contacts_and_its_sleep(void **state) {
    lab *l = *state;
    put_ground(l);
    const zoe_body_id crate = put_column(l, 0, 1);
    run_until_asleep(l);
    zoe_world *past = zoe_world_retain(l->world);
    assert_ok(zoe_despawn(l->edits, crate));
    run(l, 1);
    assert_int_equal(draw(l, ZOE_LINE_CONTACT), 0);
    zoe_world_release(l->world);
    l->world = past;
    assert_int_equal(draw(l, ZOE_LINE_CONTACT), 4);
    for (int i = 0; i < 4; i++) {
        assert_true(lines[i].id == crate && lines[i].flags == ZOE_LINE_ASLEEP);
        assert_true(some_line_ends_at(4, i % 2 - 0.5, 1, i < 2 ? -0.5 : 0.5));
    }
}

static void touching_particles_have_one_line(void **state) {
    lab *l = *state;
    start(l, in_space());
    assert_ok(zoe_set_force(l->edits, put(l, particle_at(l->ball, 0, 0, 0)), v3(100, 0, 0)));
    put(l, particle_at(l->ball, 1, 0, 0));
    run(l, 30);
    assert_int_equal(draw(l, ZOE_LINE_CONTACT), 1);
    assert_close(lines[0].to.x - lines[0].from.x, -1, 1e-5);
}

/* With the frames on the world's axes, and b then turned and moved within the limits. */
static size_t draw_limits(lab *l, zoe_joint_desc desc, zoe_pose pose) {
    start(l, in_space());
    desc.a = put_post(l);
    desc.b = put_weight(l, l->ball, 1, 0, 0);
    desc.axis = v3(1, 0, 0);
    const zoe_joint_id id = join(l, desc);
    assert_ok(zoe_set_pose(l->edits, desc.b, pose));
    commit(l);
    assert_in_range(draw(l, ZOE_LINE_JOINT), 7, 12);
    assert_true(lines[0].id == id &&
                some_line_ends_at(1, pose.position.x, pose.position.y, pose.position.z));
    return draw(l, ZOE_LINE_LIMIT);
}

static void limits_stay_where_they_are_as_a_joint_moves(void **state) {
    lab *l = *state;
    const zoe_pose turned = {{0, 0, 0}, {0.2F, 0, 0, 1}};
    const zoe_pose moved = {{0.5, 0, 0}, {0, 0, 0, 1}};
    zoe_joint_desc desc = ZOE_JOINT_DESC_INIT;
    assert_int_equal(draw_limits(l, desc, turned), 0);
    desc.swing_limit = 0.5F;
    assert_true(some_line_ends_at(draw_limits(l, desc, turned), cos(0.5), 0, sin(0.5)));
    desc = (zoe_joint_desc)ZOE_JOINT_DESC_INIT;
    desc.type = ZOE_JOINT_HINGE;
    desc.low = -0.5F;
    desc.high = 1;
    size_t count = draw_limits(l, desc, turned);
    assert_close(length_of(count), 2 + 1.5, 0.01);
    assert_true(some_line_ends_at(2, 0, cos(0.5), -sin(0.5)) &&
                some_line_ends_at(2, 0, cos(1), sin(1)));
    desc.type = ZOE_JOINT_SLIDER;
    count = draw_limits(l, desc, moved);
    assert_true(some_line_ends_at(count, 1, 0, 0));
    assert_close(lines[count - 1].from.x, -0.5, 1e-5);
    desc = (zoe_joint_desc)ZOE_JOINT_DESC_INIT;
    desc.type = ZOE_JOINT_SIX_AXIS;
    desc.axes[ZOE_AXIS_X].high = 2;
    desc.axes[ZOE_AXIS_SPIN_X].high = 1;
    count = draw_limits(l, desc, (zoe_pose){moved.position, turned.rotation});
    assert_true(some_line_ends_at(count, 2, 0, 0) && some_line_ends_at(count, 0, cos(1), sin(1)));
}

static void wheels_stand_on_the_ground_under_their_springs(void **state) {
    lab *l = *state;
    put_ground(l);
    zoe_wheel_desc wheels[4];
    for (int i = 0; i < 4; i++) {
        wheels[i] = (zoe_wheel_desc)ZOE_WHEEL_DESC_INIT;
        wheels[i].position = v3(i < 2 ? 1.3F : -1.3F, 0, i % 2 ? 0.8F : -0.8F);
    }
    zoe_vehicle_desc desc = ZOE_VEHICLE_DESC_INIT;
    desc.wheel_count = 4;
    desc.wheels = wheels;
    const zoe_body_id car = put_weight(l, make_box(l->f, 2, 0.1F, 0.9F), 1000, 0, 0.6);
    assert_ok(zoe_set_vehicle(l->edits, car, &desc));
    run_until_asleep(l);
    const size_t count = draw(l, ZOE_LINE_WHEEL);
    const double spring = place_of(l, car).y - 0.35;
    assert_close(length_of(count), 4 * (0.35 * (48 * sin(TURN / 48) + 1) + spring), 0.01);
    assert_true(lines[0].id == car && some_line_ends_at(count, 1.3, 0.35 + spring, 0.8));
    assert_int_equal(draw(l, ZOE_LINE_CONTACT), 4);
    assert_true(some_line_ends_at(4, -1.3, 1, 0.8));
}

static void a_short_list_is_counted_and_bad_values_are_refused(void **state) {
    lab *l = *state;
    put(l, body_at(l->cube, 0, 0, 0));
    commit(l);
    size_t count = 0;
    lines[2].kind = 0;
    assert_ok(zoe_world_draw(l->world, NULL, lines, 2, &count));
    assert_true(count == 12 + 3 && lines[2].kind == 0);
    assert_ok(zoe_world_draw(l->world, NULL, NULL, 0, &count));
    assert_refused(zoe_world_draw(l->world, NULL, NULL, 1, &count), "lines");
    const zoe_draw_desc bad[] = {{sizeof *bad, .radius = NAN},
                                 {sizeof *bad, .size = -1},
                                 {sizeof *bad, .center.y = INFINITY}};
    const char *const names[] = {"radius", "size", "center"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(zoe_world_draw(l->world, &bad[i], NULL, 0, &count), names[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(outlines_lie_on_their_shapes_and_have_their_lengths),
        LAB_TEST(only_what_is_in_view_is_drawn),
        LAB_TEST(a_retained_world_shows_its_contacts_and_its_sleep),
        LAB_TEST(touching_particles_have_one_line),
        LAB_TEST(limits_stay_where_they_are_as_a_joint_moves),
        LAB_TEST(wheels_stand_on_the_ground_under_their_springs),
        LAB_TEST(a_short_list_is_counted_and_bad_values_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
