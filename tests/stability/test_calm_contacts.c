/* Contacts make no energy, catch on nothing, and let what is stacked come to rest. */
#include "props.h"

static void expect_to_stand(lab *l, zoe_body_id top, double seconds, double within) {
    commit(l);
    vec3 before = place_of(l, top);
    expect_rest(l, seconds);
    expect_at_most("top moved, m", distance_from(l, top, before), within);
}

static void towers_of_crossed_beams_rest(lab *l) {
    static const int heights[] = {10, 13, 18};
    const zoe_shape *beams[] = {make_box(l->f, 0.1F, 0.1F, 1), make_box(l->f, 1, 0.1F, 0.1F)};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        begin(l, on_earth(), "%d layers", heights[i]);
        zoe_body_id top = put_floor(l);
        for (int layer = 0; layer < heights[i]; layer++)
            for (int side = -1; side <= 1; side += 2)
                top = put(l, body_at(beams[layer % 2], layer % 2 ? 0 : 0.8 * side,
                                     0.1 * (2 * layer + 1), layer % 2 ? 0.8 * side : 0));
        expect_to_stand(l, top, 6, 0.04);
    }
}

static void a_planar_pyramid_rests(lab *l) {
    zoe_settings flat = on_earth();
    flat.planar = 1;
    for (int base = 13; base <= 20; base += 7) {
        begin(l, flat, "base %d", base);
        zoe_body_id top = put_floor(l);
        for (int row = 0; row < base; row++)
            for (int i = 0; i < base - row; i++)
                top = put(l, body_at(l->cube, i - (base - 1 - row) / 2.0, row + 0.5, 0));
        expect_to_stand(l, top, 6, 0.06);
    }
}

static void a_stepped_pyramid_rests(lab *l) {
    const zoe_shape *block = make_box(l->f, 0.975F, 0.975F, 0.975F);
    for (int layers = 5; layers <= 8; layers += 3) {
        begin(l, on_earth(), "%d layers", layers);
        zoe_body_id top = put_floor(l);
        for (int y = 0; y < layers; y++)
            for (int x = y / 2; x < layers - (y + 1) / 2; x++)
                for (int z = y / 2; z < layers - (y + 1) / 2; z++)
                    top = put(l, body_at(block, 2 * x - layers + y % 2, 0.975 + 1.95 * y,
                                         2 * z - layers + y % 2));
        expect_to_stand(l, top, 5, 0.03);
    }
}

/* An edge on a face needs a point at each end. */
static void a_wedge_rests_on_its_edge(lab *l) {
    static const vec3 corners[] = {{-1, 1, -0.1F}, {-1, 1, 0.1F},    {1, 1, -0.1F},
                                   {1, 1, 0.1F},   {-0.5F, 0.5F, 0}, {0.5F, 0.5F, 0}};
    begin(l, on_earth(), "wedge");
    put_floor(l);
    put(l, body_at(make_hull(l->f, corners, COUNT_OF(corners)), 0, 0, 0));
    expect_rest(l, 6);
}

static void slatted_pallets_stack_and_sleep(lab *l) {
    zoe_shape_part slats[8];
    for (int i = 0; i < 5; i++)
        slats[i] =
            part_at(make_box(l->f, 0.6F, 0.01F, 0.07F), v3(0, 0.06F, 0.215F * (float)(i - 2)));
    for (int i = 5; i < 8; i++)
        slats[i] =
            part_at(make_box(l->f, 0.05F, 0.06F, 0.5F), v3(0.55F * (float)(i - 6), -0.01F, 0));
    const zoe_shape *pallet = make_compound(l->f, slats, COUNT_OF(slats));
    begin(l, on_earth(), "ten pallets");
    zoe_body_id top = put_floor(l);
    for (int i = 0; i < 10; i++)
        top = put(l, body_at(pallet, 0.005 * (i % 3), 0.075 + 0.145 * i, 0));
    expect_rest(l, 4);
    expect_at_most("top is off by, m", distance_from(l, top, v3(0, 1.33F, 0)), 0.03);
}

static const zoe_shape *make_rough_cube(fixture *f, float noise) {
    vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        vec3 exact = v3(i & 4 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 1 ? 0.5F : -0.5F);
        corners[i] = v3_add(exact, in_cube(f, noise));
    }
    return make_hull(f, corners, COUNT_OF(corners));
}

static void hulls_with_nearly_flat_faces_stack_and_sleep(lab *l) {
    for (int stack = 0; stack < 16; stack++) {
        float noise = stack % 2 ? 0.002F : 0.0002F;
        begin(l, on_earth(), "stack %d, with corners off by %g m", stack, noise);
        zoe_body_id top = put_floor(l);
        for (int i = 0; i < 5; i++)
            top = put(l, body_at(make_rough_cube(l->f, noise), 0, 0.505 + 1.01 * i, 0));
        play(l, 900);
        double sway = 0;
        for (int tick = 0; tick < 300; tick++) {
            play(l, 1);
            sway = greater(sway, distance_from(l, top, v3(0, 4.5F, 0)));
        }
        expect_at_most("top is off by, m", sway, 0.06);
        expect_at_most("awake at 20 s", zoe_world_awake_count(l->world), 0);
    }
}

typedef enum paving {
    MESH,
    BOX,
    HULL,
    FIELD,
    PAVINGS
} paving;

/* From x = `from` to 99 m further, and 18 m wide, with its top at y = 0. */
static void put_paving(lab *l, paving kind, float from) {
    vec3 points[8];
    for (int i = 0; i < 8; i++)
        points[i] = v3(i & 2 ? from + 99 : from, i & 4 ? -1 : 0, i & 1 ? 9 : -9);
    const zoe_shape_desc descs[PAVINGS] = {
        [MESH] = {.type = ZOE_SHAPE_MESH,
                  .points = points,
                  .point_count = 4,
                  .triangles = (const uint32_t[]){0, 1, 2, 1, 3, 2},
                  .triangle_count = 2},
        [BOX] = {.type = ZOE_SHAPE_BOX, .half_extents = {49.5F, 0.5F, 9}},
        [HULL] = {.type = ZOE_SHAPE_HULL, .points = points, .point_count = 8},
        [FIELD] = {.type = ZOE_SHAPE_HEIGHTFIELD,
                   .heights = (const float[4]){0},
                   .columns = 2,
                   .rows = 2,
                   .spacing_x = 99,
                   .spacing_z = 18}};
    const vec3 origins[PAVINGS] = {[BOX] = {from + 49.5F, -0.5F, 0}, [FIELD] = {from, 0, -9}};
    vec3 at = origins[kind];
    put(l, fixed_at(make_shape(l->f, descs[kind]), at.x, at.y, at.z));
}

/* `rider` is 1 m tall, and has no friction. Where it starts sets when in a tick it meets the seam.
 */
static void cross_seam(lab *l, paving near, paving far, const zoe_shape *rider, const char *name) {
    static const char *const names[PAVINGS] = {"mesh", "box", "hull", "field"};
    static const float paces[] = {1, 5, 20}, starts[] = {0, 0.37F, 0.71F};
    for (int i = 0; i < 9; i++) {
        float pace = paces[i / 3];
        begin(l, on_earth(), "%s from %s to %s at %g m/s, start %d", name, names[near], names[far],
              pace, i % 3);
        put_paving(l, near, -99);
        put_paving(l, far, 0);
        zoe_body_desc desc = body_at(rider, -1 - pace * starts[i % 3] / 60, 0.5, 0);
        desc.friction = 0;
        zoe_body_id id = put(l, moving(desc, v3(pace, 0, 0)));
        float hop = 0;
        for (int tick = 0; tick < 180; tick++) {
            play(l, 1);
            hop = max_f(hop, fabsf(place_of(l, id).y - 0.5F));
        }
        expect_between("share of speed", velocity_of(l, id).x / pace, 0.995, 1.001);
        expect_at_most("hop, m", hop, 0.002);
    }
}

static void a_crate_crosses_two_flush_meshes(lab *l) {
    cross_seam(l, MESH, MESH, l->cube, "box");
}

static void any_shape_crosses_any_two_flush_floors(lab *l) {
    static const char *const names[] = {"box", "ball", "cylinder", "hull"};
    const zoe_shape *riders[] = {l->cube, l->ball, make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.5F, 0.5F),
                                 make_rough_cube(l->f, 0)};
    for (uint32_t near = 0; near < PAVINGS; near++)
        for (uint32_t far = 0; far < PAVINGS; far++)
            for (uint32_t rider = (near + far) % 2; rider < COUNT_OF(riders); rider += 2)
                cross_seam(l, near, far, riders[rider], names[rider]);
}

/* 2 m out at 1 rad/s, or 1 m out at 1.4, it needs a third of its friction. */
static void a_crate_keeps_its_place_on_a_turntable(lab *l) {
    for (int i = 0; i < 4; i++) {
        bool hinged = i % 2;
        float out = i < 2 ? 2 : 1, rate = i < 2 ? 1 : 1.4F;
        begin(l, on_earth(), "%s, %g m out", hinged ? "hinged" : "kinematic", out);
        zoe_body_id hook = put_hook(l);
        zoe_body_desc table = weighing(box_at(l, v3(4, 0.25F, 4), v3(0, -0.25F, 0)), 1e5F);
        zoe_body_desc crate = box_at(l, v3_all(0.25F), v3(out, 0.25F, 0));
        table.motion = hinged ? ZOE_MOTION_DYNAMIC : ZOE_MOTION_KINEMATIC;
        table.spin = crate.spin = v3(0, rate, 0);
        zoe_body_id floor = put(l, table);
        zoe_body_id id = put(l, moving(crate, v3(0, 0, -out * rate)));
        if (hinged)
            join(l, about(joint_on(ZOE_JOINT_HINGE, hook, floor, v3(0, -0.25F, 0)), v3(0, 1, 0)));
        play(l, 3600);
        vec3 arm = quat_rotate(state_of(l, floor).rotation, v3(out, 0.5F, 0));
        expect_at_most("drift, m", distance_from(l, id, v3_add(place_of(l, floor), arm)), 0.05);
    }
}

static void untidy_stacks_of_discs_rest(lab *l) {
    for (int count = 4; count <= 8; count += 2) {
        begin(l, on_earth(), "%d discs", count);
        zoe_body_id first = put_floor(l) + 1;
        const zoe_shape *disc = make_rod(l->f, ZOE_SHAPE_CYLINDER, 0.2F, 0.02F);
        for (int i = 0; i < count; i++)
            put(l, body_at(disc, 0.01 * (i % 3), 0.02 + 0.04 * i, 0));
        play(l, 20);
        expect_at_most("speed, m/s", peaks_over(l, 40, first, (uint32_t)count).speed, 0.05);
        expect_rest(l, 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRIAL(towers_of_crossed_beams_rest),
        TRIAL(a_planar_pyramid_rests),
        TRIAL(a_stepped_pyramid_rests),
        TRIAL(a_wedge_rests_on_its_edge),
        TRIAL(slatted_pallets_stack_and_sleep),
        TRIAL(hulls_with_nearly_flat_faces_stack_and_sleep),
        TRIAL(a_crate_crosses_two_flush_meshes),
        TRIAL(any_shape_crosses_any_two_flush_floors),
        TRIAL(a_crate_keeps_its_place_on_a_turntable),
        TRIAL(untidy_stacks_of_discs_rest),
    };
    return RUN_TRIALS(tests);
}
