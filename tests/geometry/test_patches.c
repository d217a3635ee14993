/* The few points of a contact stand for all of it, and stay the same while a body rests. */
#include "oracle.h"

static const vec3 UP = {0, 1, 0};
static const dvec3 DOWN = {0, -1, 0};

static void set_down(placed_shape *body, float depth) {
    body->position.y = 0;
    body->position.y = oracle_reach(body, DOWN) - (double)depth;
}

/* With either as `a`; the points are then made absolute, and the normals to leave the floor. */
static manifold_list on_floor(placed_shape floor, placed_shape body, bool floor_first) {
    shape_pair pair = {.a = floor_first ? floor : body,
                       .b = floor_first ? body : floor,
                       .margin = 0.02F,
                       .fixed_a = floor_first,
                       .fixed_b = !floor_first};
    manifold_list list = {.least_gap = FLT_MAX};
    zoe__find_manifolds(&pair, collect_manifold, &list);
    for (manifold *m = list.all; m < list.all + list.count; m++) {
        m->normal = v3_scale(m->normal, floor_first ? 1 : -1);
        for (uint32_t i = 0; i < m->count; i++)
            m->points[i] = v3_add(m->points[i], d3_round(pair.a.position));
    }
    return list;
}

static float distance_to_points(const manifold_list *list, vec3 point) {
    float least = FLT_MAX;
    for (const manifold *m = list->all; m < list->all + list->count; m++)
        for (uint32_t i = 0; i < m->count; i++)
            least = min_f(least, v3_length(v3_mul(v3_sub(m->points[i], point), v3(1, 0, 1))));
    return least;
}

/* A keel from -x to x along its lowest edge, under a top of any size and lean. */
static const zoe_shape *make_wedge(fixture *f, float x) {
    vec3 top = v3(between(f, 0.1F, 1), between(f, 0.1F, 0.8F), between(f, 0.02F, 0.6F));
    vec3 points[6] = {{-x, 0, 0}, {x, 0, 0}};
    for (uint32_t i = 2; i < 6; i++)
        points[i] = v3_mul(top, v3(i & 1 ? 1 : -1, 1, i & 2 ? 1 : -1));
    return make_hull(f, points, 6);
}

static void an_edge_on_a_face_has_a_point_at_each_end(void **state) {
    fixture *f = *state;
    placed_shape floors[LEVEL_FLOORS];
    make_floors(f, floors);
    for (uint32_t i = 0; i < 240 * LEVEL_FLOORS; i++) {
        float x = between(f, 0.05F, 0.8F);
        bool box = i % 3 == 0;
        placed_shape body = place(box ? make_box(f, x, 0.3F, 0.2F) : make_wedge(f, x),
                                  (double)between(f, -1, 1), 0, 0);
        quat lean = turn_about(v3(1, 0, 0), box ? between(f, 0.1F, 1.4F) : between(f, -0.1F, 0.1F));
        /* Some lie along a seam. A tile need not offer a raised end a point until it is near. */
        placed_shape floor = floors[i / 2 % LEVEL_FLOORS];
        bool on_seam = i % 7 == 0;
        bool pitched = i % 5 && !on_seam && floor.shape->desc.type != ZOE_SHAPE_COMPOUND;
        quat pitch = turn_about(v3(0, 0, 1), pitched ? between(f, -0.01F, 0.01F) : 0);
        body.rotation =
            quat_mul(turn_about(UP, on_seam ? 0 : between(f, 0, 6)), quat_mul(pitch, lean));
        set_down(&body, between(f, -1e-3F, 9e-4F));
        manifold_list list = on_floor(floor, body, i % 2);
        for (uint32_t end = 0; end < 2; end++) {
            vec3 tip = v3(end ? x : -x, box ? -0.3F : 0, box ? 0.2F : 0);
            tip = v3_add(quat_rotate(body.rotation, tip), d3_round(body.position));
            assert_between(distance_to_points(&list, tip), 0, 0.025F * x);
        }
    }
}

/* The least gap that the points foretell if the body tips by a small `slope` about its origin. */
static float gap_when_tipped(const manifold_list *list, const placed_shape *body, vec3 slope) {
    float least = FLT_MAX;
    for (const manifold *m = list->all; m < list->all + list->count; m++)
        for (uint32_t i = 0; i < m->count; i++)
            least = min_f(least, m->gaps[i] +
                                     v3_dot(v3_sub(m->points[i], d3_round(body->position)), slope));
    return least;
}

static float true_gap_when_tipped(const placed_shape *body, vec3 slope) {
    const zoe_shape_desc *hull = &body->shape->desc;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < hull->point_count; i++) {
        vec3 arm = quat_rotate(body->rotation, hull->points[i]);
        least = min_f(least, (float)body->position.y + arm.y + v3_dot(arm, slope));
    }
    return least;
}

static void a_nearly_flat_face_is_held_whichever_way_it_tips(void **state) {
    fixture *f = *state;
    placed_shape floors[LEVEL_FLOORS];
    make_floors(f, floors);
    for (uint32_t i = 0; i < 120 * LEVEL_FLOORS; i++) {
        float noise = i % 3 == 0 ? 2e-5F : i % 3 == 1 ? 2e-4F : 2e-3F;
        placed_shape body = place(make_rough_prism(f, 4, i % 5 ? i % 7 : 0, noise),
                                  (double)between(f, -1, 1), 0, 0);
        body.rotation = turn_about(UP, between(f, 0, 6));
        set_down(&body, 1e-4F);
        manifold_list list = on_floor(floors[i / 2 % LEVEL_FLOORS], body, i % 2);
        for (uint32_t k = 0; k < 16; k++) {
            vec3 slope = v3_mul(in_cube(f, k % 2 ? 0.02F : 2 * noise), v3(1, 0, 1));
            assert_close(gap_when_tipped(&list, &body, slope), true_gap_when_tipped(&body, slope),
                         2e-4F + noise / 2);
        }
    }
}

static void a_slab_of_many_parts_rests_on_its_four_corners(void **state) {
    fixture *f = *state;
    placed_shape floors[LEVEL_FLOORS];
    make_floors(f, floors);
    vec3 half = v3(1, 0.05F, 0.7F);
    const zoe_shape *slabs[] = {make_tiles(f, 3, half, 1), make_tiles(f, 20, half, 1),
                                make_tiles(f, 37, half, 1)};
    for (uint32_t i = 0; i < 12 * LEVEL_FLOORS; i++) {
        placed_shape body = place(slabs[i % 3], (double)between(f, -1, 1), 0, 0);
        body.rotation = turn_about(UP, i % 5 ? between(f, 0, 6) : 0);
        set_down(&body, 1e-4F);
        manifold_list list = on_floor(floors[i / 2 % LEVEL_FLOORS], body, i % 2);
        for (uint32_t k = 0; k < 4; k++) {
            vec3 corner =
                quat_rotate(body.rotation, v3_mul(half, v3(k & 1 ? 1 : -1, -1, k & 2 ? 1 : -1)));
            assert_between(distance_to_points(&list, v3_add(corner, d3_round(body.position))), 0,
                           0.025);
        }
        assert_int_equal(list.count, 1);
        assert_same_vector(list.all[0].normal, UP, 1e-5);
    }
}

/* A bar that is stopped by one part will turn about it, onto the other. */
static void a_part_that_is_a_little_lower_keeps_its_contact(void **state) {
    fixture *f = *state;
    const zoe_shape *ball = make_ball(f, 0.2F);
    const zoe_shape_part parts[] = {part_at(ball, v3(0, -0.2F, 0)),
                                    part_at(ball, v3(0.6F, -0.21F, 0.03F))};
    const zoe_shape *pair = make_compound(f, parts, 2);
    placed_shape bar = {
        make_rod(f, ZOE_SHAPE_CAPSULE, 0.1F, 1), {0, 0.1, 0}, turn_about(v3(0, 0, 1), PI_F / 2)};
    assert_int_equal(manifolds_of(place(pair, 0, 0, 0), bar, v3(0, -0.05F, 0), false).count, 2);
}

static const zoe_shape *any_level_body(fixture *f, uint32_t kind) {
    vec3 half = v3(0.5F, 0.3F, 0.5F);
    switch (kind) {
    case 0:
        return make_box(f, half.x, half.y, half.z);
    case 1:
        return make_block(f, ZOE_SHAPE_HULL, half, 1);
    case 2:
        return make_rod(f, ZOE_SHAPE_CYLINDER, half.x, half.y);
    case 3:
        return make_tiles(f, 4, half, 1);
    case 4:
        return make_rough_prism(f, 12, 0, 0);
    default:
        return make_rough_prism(f, 4, 0, 1e-3F);
    }
}

/* A point may give way to its neighbour on a rim, which is near enough to take its impulse. */
static bool is_same_contact(const manifold_list *a, const manifold_list *b) {
    bool same = a->count == b->count;
    for (uint32_t k = 0; k < a->count && same; k++) {
        const manifold *m = &a->all[k];
        same = m->count == b->all[k].count && v3_dot(m->normal, b->all[k].normal) > 0.99999F;
        for (uint32_t i = 0; i < m->count; i++)
            same &= distance_to_points(b, m->points[i]) < 0.08F;
    }
    return same;
}

/* On each floor and on its own twin; squarely, where everything ties, and askew. Any choice of
 * points must change somewhere, so a rare pose may lie on such a line. */
static void a_tremor_does_not_change_a_resting_contact(void **state) {
    fixture *f = *state;
    placed_shape floors[LEVEL_FLOORS + 1];
    make_floors(f, floors);
    uint32_t changed = 0;
    for (uint32_t i = 0; i < 4 * 6 * 4 * COUNT_OF(floors); i++) {
        placed_shape body = place(any_level_body(f, i / 4 % 6), 0, 0, 0);
        floors[LEVEL_FLOORS] = place(body.shape, 0, -0.3, 0);
        placed_shape floor = floors[i / 24 % COUNT_OF(floors)];
        if (i % 4 > 1) {
            body.position.x = (double)between(f, -0.2F, 0.2F);
            body.rotation = turn_about(UP, between(f, 0, 6));
        }
        set_down(&body, 1e-4F);
        manifold_list first = on_floor(floor, body, i % 2);
        assert_true(first.count > 0);
        bool same = true;
        for (uint32_t k = 0; k < 8; k++) {
            placed_shape moved = body;
            moved.position = dv3_add(body.position, in_cube(f, 3e-6F));
            vec3 axis = any_direction(f);
            moved.rotation = quat_mul(turn_about(axis, 3e-6F), body.rotation);
            manifold_list next = on_floor(floor, moved, i % 2);
            same &= is_same_contact(&first, &next);
        }
        changed += !same;
    }
    assert_in_range(changed, 0, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(an_edge_on_a_face_has_a_point_at_each_end),
        GEOMETRY_TEST(a_nearly_flat_face_is_held_whichever_way_it_tips),
        GEOMETRY_TEST(a_slab_of_many_parts_rests_on_its_four_corners),
        GEOMETRY_TEST(a_part_that_is_a_little_lower_keeps_its_contact),
        GEOMETRY_TEST(a_tremor_does_not_change_a_resting_contact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
