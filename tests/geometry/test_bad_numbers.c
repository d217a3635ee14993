/* A body that has blown up reaches the narrow phase before it is removed. Whatever its numbers, the
 * search ends, stays within its arrays, and passes on nothing that is not finite. */
#include "fixture.h"

#include "geometry/cast.h"

enum {
    SHAPE_KINDS = SOLID_TYPES + 5
};

static void make_shapes(fixture *f, const zoe_shape **shapes) {
    for (uint32_t i = 0; i < SOLID_TYPES; i++)
        shapes[i] = any_solid(f, i, 1);
    shapes[SOLID_TYPES] = make_tiles(f, 5, v3(1, 0.2F, 1), 0.9F);
    shapes[SOLID_TYPES + 1] = make_box(f, 100, 0.3F, 100);
    shapes[SOLID_TYPES + 2] = make_plane(f);
    shapes[SOLID_TYPES + 3] = make_ground(f, ZOE_SHAPE_MESH, 6, 0.3F, 0.1F).shape;
    shapes[SOLID_TYPES + 4] = make_ground(f, ZOE_SHAPE_HEIGHTFIELD, 6, 0.3F, 0).shape;
}

static uint32_t any_under(fixture *f, uint32_t end) {
    return (uint32_t)between(f, 0, (float)end) % end;
}

static float any_bad_number(fixture *f) {
    static const float numbers[] = {NAN, INFINITY, FLT_MAX, 1e30F, 1e19F, 1e10F, 1e-20F, 1e-42F, 0};
    return numbers[any_under(f, COUNT_OF(numbers))] * (any_under(f, 2) ? 1.0F : -1.0F);
}

/* One of its parts, or all of them. */
static vec3 spoilt(fixture *f, vec3 v) {
    float bad = any_bad_number(f);
    uint32_t part = any_under(f, 4);
    return part == 3 ? v3_all(bad)
                     : v3(part == 0 ? bad : v.x, part == 1 ? bad : v.y, part == 2 ? bad : v.z);
}

static void spoil(fixture *f, shape_pair *pair) {
    placed_shape *side = any_under(f, 2) ? &pair->a : &pair->b;
    vec3 axis = spoilt(f, quat_vector(side->rotation));
    switch (any_under(f, 6)) {
    case 0:
        side->position = d3(spoilt(f, d3_round(side->position)));
        break;
    case 1:
        side->rotation =
            (quat){axis.x, axis.y, axis.z, any_under(f, 2) ? axis.x : side->rotation.w};
        break;
    case 2:
        side->rotation = (quat){0, 0, 0, 0};
        break;
    case 3:
        pair->travel = spoilt(f, pair->travel);
        break;
    case 4:
        pair->margin = fabsf(any_bad_number(f));
        break;
    default:
        pair->b.position = pair->a.position;
        break;
    }
}

static shape_pair any_bad_pair(fixture *f, const zoe_shape *a, const zoe_shape *b) {
    shape_pair pair = {.a = {a, d3(in_cube(f, 0.6F)), any_rotation(f)},
                       .b = {b, d3(in_cube(f, 0.6F)), any_rotation(f)},
                       .margin = 0.02F,
                       .fixed_a = any_under(f, 2)};
    pair.travel = in_cube(f, any_under(f, 2) ? 0.01F : 3);
    for (uint32_t times = 1 + any_under(f, 2); times > 0; times--)
        spoil(f, &pair);
    return pair;
}

static void check_manifold(void *count, const manifold *found) {
    assert_in_range(found->count, 1, MANIFOLD_POINTS);
    assert_close(v3_length(found->normal), 1, 0.01);
    assert_between(found->time, 0, 1);
    for (uint32_t i = 0; i < found->count; i++)
        assert_finite(SUM_OF_PARTS(found->points[i]) + (double)found->gaps[i]);
    ++*(uint32_t *)count;
}

static void pairs_give_only_finite_manifolds(void **state) {
    fixture *f = *state;
    const zoe_shape *shapes[SHAPE_KINDS];
    make_shapes(f, shapes);
    uint32_t count = 0;
    for (uint32_t i = 0; i < 300 * SHAPE_KINDS * SHAPE_KINDS; i++) {
        shape_pair pair =
            any_bad_pair(f, shapes[i % SHAPE_KINDS], shapes[i / SHAPE_KINDS % SHAPE_KINDS]);
        zoe__find_manifolds(&pair, check_manifold, &count);
    }
    assert_true(count > 1000);
}

static void the_limit_gives_only_finite_manifolds(void **state) {
    fixture *f = *state;
    const zoe_shape *shapes[SHAPE_KINDS];
    make_shapes(f, shapes);
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2000 * SHAPE_KINDS; i++) {
        shape_pair pair = any_bad_pair(f, shapes[i % SHAPE_KINDS], NULL);
        zoe__find_limit_manifolds(&pair, between(f, 0.1F, 1.5F), any_under(f, 2), check_manifold,
                                  &count);
    }
    assert_true(count > 1000);
}

static double check_hit(void *count, const shape_hit *hit) {
    assert_between(hit->fraction, 0, 1);
    assert_finite(SUM_OF_PARTS(hit->normal));
    ++*(uint32_t *)count;
    return hit->fraction;
}

/* Sensors and the hold on fast bodies use these. */
static void overlaps_and_casts_end_too(void **state) {
    fixture *f = *state;
    const zoe_shape *shapes[SHAPE_KINDS];
    make_shapes(f, shapes);
    uint32_t overlaps = 0;
    uint32_t hits = 0;
    for (uint32_t i = 0; i < 200 * SHAPE_KINDS * SOLID_TYPES; i++) {
        shape_pair pair =
            any_bad_pair(f, shapes[i % SHAPE_KINDS], shapes[i / SHAPE_KINDS % SOLID_TYPES]);
        overlaps += zoe__shapes_overlap(&pair.a, &pair.b);
        zoe__cast_shape(&pair.a, &pair.b, (cast_path){pair.travel, 1, false}, check_hit, &hits);
    }
    assert_true(overlaps > 100 && hits > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GEOMETRY_TEST(pairs_give_only_finite_manifolds),
        GEOMETRY_TEST(the_limit_gives_only_finite_manifolds),
        GEOMETRY_TEST(overlaps_and_casts_end_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
