/* At the default settings, things of a few millimetres can be gripped, poured and stacked. */
#include "props.h"
#include "random_parts.h"

/* A kinematic hand at the origin. The next two ids are its fingers, which close along x on
 * something `half` thick, and miss the floor. */
static zoe_body_id put_gripper(lab *l, float half, float force) {
    zoe_body_desc palm = kinematic_at(make_ball(l->f, 0.01F), 0, 0, 0);
    palm.mask = 0;
    zoe_body_id hand = put(l, palm);
    const vec3 places[] = {{-half - 0.01F, half, 0}, {half + 0.01F, half, 0}};
    for (int i = 0; i < 2; i++) {
        zoe_body_desc finger = box_at(l, v3(0.005F, 0.02F, 0.012F), places[i]);
        put(l, apart(weighing(made_of(finger, 1, 0), 0.1F)));
    }
    const zoe_motor squeeze = {ZOE_MOTOR_SPEED, .speed = 0.05F, .max_force = force};
    for (uint32_t i = 0; i < 2; i++) {
        zoe_joint_desc rail = joint_on(ZOE_JOINT_SLIDER, hand, hand + 1 + i, places[i]);
        join(l, driven(limited(about(rail, v3(i ? -1 : 1, 0, 0)), 0, half + 0.005F), squeeze));
    }
    return hand;
}

/* A cube of 50 g and a pen of 20 g are lifted, carried about, and then held for 10 s. */
static void a_gripper_holds_what_it_squeezes(lab *l) {
    static const vec3 moves[] = {
        {0, 0.3F, 0}, {0.3F, 0, 0}, {0, 0, 0.3F}, {-0.3F, 0, 0}, {0, 0, 0}};
    const zoe_body_desc cube = weighing(box_at(l, v3_all(0.015F), v3(0, 0.015F, 0)), 0.05F);
    zoe_body_desc pen = body_at(make_rod(l->f, ZOE_SHAPE_CAPSULE, 0.004F, 0.06F), 0, 0.004, 0);
    pen = weighing(turned(pen, turn_about(v3(1, 0, 0), PI_F / 2)), 0.02F);
    for (int i = 0; i < 4; i++) {
        bool is_pen = i >= 2;
        float half = is_pen ? 0.004F : 0.015F;
        float force = i % 2 ? 40 : 5;
        begin(l, on_earth(), "%s, %g N", is_pen ? "pen" : "cube", force);
        zoe_body_desc ground = slab_floor(l->f);
        ground.category = 4;
        put(l, ground);
        zoe_body_id hand = put_gripper(l, half, force);
        zoe_body_id held = put(l, is_pen ? pen : cube);
        play(l, 60);
        float span = place_of(l, hand + 2).x - place_of(l, hand + 1).x;
        expect_at_most("fingers sunk, m", 2 * half + 0.01F - span, 0.001);

        vec3 grasped = v3_sub(place_of(l, held), place_of(l, hand));
        for (size_t k = 0; k < COUNT_OF(moves); k++) {
            assert_ok(zoe_set_velocity(l->edits, hand, moves[k]));
            play(l, 60);
        }
        play(l, 540);
        vec3 slip = v3_sub(v3_sub(place_of(l, held), place_of(l, hand)), grasped);
        expect_at_most("slip, m", hypotf(slip.y, slip.z), 0.002);
    }
}

/* The jaw's force is far more than the cube's weight, and yet no jam. */
static void a_moving_vise_holds_what_it_squeezes(lab *l) {
    static const vec3 moves[] = {{0, 0.3F, 0}, {0.3F, 0, 0}, {-0.3F, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(moves); i++) {
        begin(l, on_earth(), "move %zu", i);
        const vec3 half = v3(0.005F, 0.02F, 0.02F);
        zoe_body_desc fixed = made_of(box_at(l, half, v3(-0.02F, 0, 0)), 1, 0);
        fixed.motion = ZOE_MOTION_KINEMATIC;
        zoe_body_id hand = put(l, fixed);
        zoe_body_id jaw = put(l, made_of(weighing(box_at(l, half, v3(0.02F, 0, 0)), 0.1F), 1, 0));
        zoe_body_id cube = put(l, weighing(box_at(l, v3_all(0.015F), v3_all(0)), 0.05F));
        zoe_motor squeeze = {.mode = ZOE_MOTOR_SPEED, .speed = -0.05F, .max_force = 40};
        join(l, driven(about(joint_on(ZOE_JOINT_SLIDER, hand, jaw, v3(0.02F, 0, 0)), v3(1, 0, 0)),
                       squeeze));
        play(l, 60);
        vec3 held = v3_sub(place_of(l, cube), place_of(l, hand));
        assert_ok(zoe_set_velocity(l->edits, hand, moves[i]));
        play(l, 120);
        expect_at_most("slip, m", distance_from(l, cube, v3_add(place_of(l, hand), held)), 0.002);
        expect_between("opening, m", place_of(l, jaw).x - place_of(l, hand).x, 0.039, 0.0401);
    }
}

static void tiny_dice_poured_in_a_cup_settle_apart(lab *l) {
    static const struct {
        uint32_t count;
        float size, seconds;
    } cups[] = {{60, 0.016F, 5}, {60, 0.003F, 5}, {160, 0.016F, 8}};
    static const vec3 sides[] = {{1, 0, 0}, {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(cups); i++) {
        uint32_t count = cups[i].count;
        float size = cups[i].size;
        begin(l, on_earth(), "%u of %g m", count, size);
        zoe_body_id first = put_floor(l) + 1 + COUNT_OF(sides);
        for (size_t k = 0; k < COUNT_OF(sides); k++)
            put_wall(l, v3(0.1F, 1, 0.1F), v3_step(v3(0, 1, 0), sides[k], 0.1F + 2 * size));
        for (uint32_t k = 0; k < count; k++) {
            uint32_t layer = k / 4;
            vec3 cell = v3(k & 1 ? 0.5F : -0.5F, (float)layer, k & 2 ? 0.5F : -0.5F);
            vec3 at = v3_step(v3(0, 0.05F, 0), cell, 1.9F * size);
            put(l, turned(box_at(l, v3_all(size / 2), at), even_rotation(l->f)));
        }
        expect_rest(l, cups[i].seconds);
        float lowest = FLT_MAX;
        for (uint32_t k = 0; k < count; k++)
            lowest = min_f(lowest, place_of(l, first + k).y);
        expect_between("nearest centres, in sides", least_distance(l, first, count) / size, 0.9, 2);
        expect_between("lowest centre, in sides", lowest / size, 0.4, 1);
    }
}

static void thin_chips_stack_to_their_height(lab *l) {
    begin(l, on_earth(), "twenty of 3.3 mm");
    zoe_body_id top = put_floor(l);
    const zoe_shape *chip = make_box(l->f, 0.02F, 0.00165F, 0.02F);
    for (int i = 0; i < 20; i++)
        top = put(l, body_at(chip, 0, 0.0033 * (i + 0.5), 0));
    play(l, 300);
    expect_between("share of height", state_of(l, top).position.y / (0.0033 * 19.5), 0.95, 1.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(a_gripper_holds_what_it_squeezes),
        TRIAL(a_moving_vise_holds_what_it_squeezes),
        TRIAL(tiny_dice_poured_in_a_cup_settle_apart),
        TRIAL(thin_chips_stack_to_their_height),
    };
    return RUN_TRIALS(tests);
}
