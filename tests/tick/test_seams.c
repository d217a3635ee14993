/* Two bodies that lie flush are one floor, whatever their shapes; a true step is still a step. */
#include "lab.h"

static const vec3 UP = {0, 1, 0};
static const float HALF = 6; /* Of a slab, which is square and 1 m thick. */

typedef enum slab_kind {
    SLAB_BOX,
    SLAB_HULL,
    SLAB_SHEET,
    SLAB_CLOSED_MESH,
    SLAB_FIELD,
    SLAB_TILES,
    SLAB_CAPPED_TILES,
    SLAB_DISC,
    SLAB_KINEMATIC,
    SLAB_LOOSE,
    SLAB_KINDS
} slab_kind;

enum {
    SLIDER_KINDS = 9
};

/* With the middle of its top at the origin. */
static placed_shape make_slab(fixture *f, slab_kind kind) {
    vec3 half = v3(HALF, 0.5F, HALF);
    switch (kind) {
    case SLAB_HULL:
        return place(make_block(f, ZOE_SHAPE_HULL, half, 0.9F), 0, -0.5, 0);
    case SLAB_SHEET:
        return make_ground(f, ZOE_SHAPE_MESH, 2, HALF, 0);
    case SLAB_CLOSED_MESH:
        return place(make_block(f, ZOE_SHAPE_MESH, half, 0.95F), 0, -0.5, 0);
    case SLAB_FIELD:
        return make_ground(f, ZOE_SHAPE_HEIGHTFIELD, 24, HALF / 12, 0);
    case SLAB_TILES:
    case SLAB_CAPPED_TILES:
        return place(make_tiles(f, 12, half, kind == SLAB_TILES ? 1 : 0.5F), 0, -0.5, 0);
    case SLAB_DISC:
        return place(make_rod(f, ZOE_SHAPE_CYLINDER, HALF + 0.5F, 0.5F), 0, -0.5, 0);
    default:
        return place(make_box(f, HALF, 0.5F, HALF), 0, -0.5, 0);
    }
}

/* With its lowest points 0.3 m under its origin. */
static placed_shape make_slider(fixture *f, uint32_t kind) {
    vec3 half = v3(0.4F, 0.3F, 0.5F);
    placed_shape made = place(NULL, 0, 0.3, 0);
    if (kind == 8) {
        /* A stool on four spikes. */
        zoe_shape_part spikes[4];
        for (uint32_t i = 0; i < 4; i++)
            spikes[i] = part_at(make_block(f, ZOE_SHAPE_HULL, v3(0.1F, 0.3F, 0.1F), 0),
                                v3(i & 1 ? 0.4F : -0.4F, 0, i & 2 ? 0.4F : -0.4F));
        made.shape = make_compound(f, spikes, 4);
        return made;
    }
    made.shape = kind == 0   ? make_box(f, half.x, half.y, half.z)
                 : kind == 1 ? make_ball(f, 0.3F)
                 : kind == 2 ? make_block(f, ZOE_SHAPE_HULL, half, 1.2F)
                 : kind == 3 ? make_block(f, ZOE_SHAPE_HULL, half, 0.6F)
                 : kind == 4 ? make_tiles(f, 3, half, 1)
                 : kind == 5
                     ? make_rod(f, ZOE_SHAPE_CYLINDER, 0.5F, 0.3F)
                     : make_rod(f, kind == 6 ? ZOE_SHAPE_CYLINDER : ZOE_SHAPE_CAPSULE, 0.3F, 0.4F);
    if (kind >= 6)
        made.rotation = turn_about(v3(1, 0, 0), PI_F / 2);
    return made;
}

/* The whole scene is turned, gravity too, so that no face lies along an axis. */
static zoe_body_desc turned(quat turn, placed_shape placed, vec3 shift) {
    dvec3 at = d3_rotate(turn, dv3_add(placed.position, shift));
    zoe_body_desc desc = body_at(placed.shape, at.x, at.y, at.z);
    desc.rotation = quat_mul(turn, placed.rotation);
    desc.friction = 0;
    return desc;
}

static void lay_slab(lab *l, quat turn, const placed_shape *slabs, slab_kind kind, vec3 middle) {
    zoe_body_desc desc = turned(turn, slabs[kind], middle);
    desc.motion = kind == SLAB_LOOSE       ? ZOE_MOTION_DYNAMIC
                  : kind == SLAB_KINEMATIC ? ZOE_MOTION_KINEMATIC
                                           : ZOE_MOTION_STATIC;
    put(l, desc);
    if (kind != SLAB_LOOSE)
        return;
    desc = turned(turn, slabs[SLAB_BOX], v3_sub(middle, UP));
    desc.motion = ZOE_MOTION_STATIC;
    put(l, desc);
}

/* The seam is at x = 0, and the second slab is `step` higher. */
static void lay_floor(lab *l, quat turn, const placed_shape *slabs, uint32_t pair, float step) {
    zoe_settings settings = on_earth();
    settings.gravity = quat_rotate(turn, settings.gravity);
    start(l, settings);
    slab_kind first = pair / SLAB_KINDS;
    slab_kind second = pair % SLAB_KINDS;
    /* A disc reaches into its neighbour, which must not be pushed away. */
    first = first == SLAB_LOOSE && second == SLAB_DISC ? SLAB_BOX : first;
    second = second == SLAB_LOOSE && first == SLAB_DISC ? SLAB_BOX : second;
    lay_slab(l, turn, slabs, first, v3(-HALF, 0, 0));
    lay_slab(l, turn, slabs, second, v3(HALF, step, 0));
}

/* Sets a slider off, to reach the seam in a few ticks. Returns how many it takes to cross. */
static int send(lab *l, quat turn, placed_shape slider, vec3 velocity, zoe_body_id *id) {
    fixture *f = l->f;
    if (between(f, 0, 1) < 0.7F)
        slider.rotation = quat_mul(turn_about(UP, between(f, 0, 6)), slider.rotation);
    vec3 from = v3(-0.85F - velocity.x * between(f, 0.05F, 0.1F), 0, between(f, -0.5F, 0.5F));
    *id = put(l, moving(turned(turn, slider, from), quat_rotate(turn, velocity)));
    return (int)(60 * (0.85F - from.x) / velocity.x) + 2;
}

static void any_slider_crosses_any_seam(void **state) {
    lab *l = *state;
    fixture *f = l->f;
    placed_shape slabs[SLAB_KINDS];
    for (uint32_t i = 0; i < SLAB_KINDS; i++)
        slabs[i] = make_slab(f, i);
    for (uint32_t kind = 0; kind < SLIDER_KINDS; kind++) {
        placed_shape slider = make_slider(f, kind);
        for (uint32_t i = 0; i < 3 * SLAB_KINDS * SLAB_KINDS; i++) {
            quat turn = i % 2 ? any_rotation(f) : quat_identity();
            lay_floor(l, turn, slabs, i / 3, 0);
            float speed = (i % 21 == 0  ? 0.1F
                           : i % 3 == 0 ? 0.5F
                           : i % 3 == 1 ? 3
                                        : 15) *
                          between(f, 0.7F, 1.3F);
            vec3 velocity = v3(speed, 0, i % 5 < 2 ? 0 : speed * between(f, -0.3F, 0.3F));
            zoe_body_id id;
            for (int ticks = send(l, turn, slider, velocity, &id); ticks > 0; ticks--) {
                run(l, 1);
                vec3 change = v3_sub(quat_unrotate(turn, velocity_of(l, id)), velocity);
                assert_close(quat_unrotate(turn, place_of(l, id)).y, 0.3, 2e-3);
                /* At a crawl, the energy in a twentieth of a millimetre of sag shows. */
                assert_between(hypotf(change.x, change.z), 0,
                               speed < 0.2F ? 0.02F : 5e-3F + 2e-3F * speed);
            }
        }
    }
}

static void a_step_between_any_two_stops_a_crate(void **state) {
    lab *l = *state;
    fixture *f = l->f;
    placed_shape slabs[SLAB_KINDS];
    for (uint32_t i = 0; i < SLAB_KINDS; i++)
        slabs[i] = make_slab(f, i);
    for (uint32_t i = 0; i < SLAB_KINDS * SLAB_KINDS; i++) {
        /* These have no side to make a step of. */
        if (i % SLAB_KINDS == SLAB_SHEET || i % SLAB_KINDS == SLAB_FIELD)
            continue;
        quat turn = any_rotation(f);
        lay_floor(l, turn, slabs, i, 0.02F);
        placed_shape crate = make_slider(f, i % 2 ? 0 : 4);
        zoe_body_id id =
            put(l, moving(turned(turn, crate, v3(-1.2F, 0, 0)), quat_rotate(turn, v3(1, 0, 0))));
        run(l, 90);
        assert_between(quat_unrotate(turn, place_of(l, id)).x, -1.2, -0.39);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LAB_TEST(any_slider_crosses_any_seam),
        LAB_TEST(a_step_between_any_two_stops_a_crate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
