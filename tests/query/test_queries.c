/* What the queries promise, against closed forms. */
#include "stage.h"

#include <string.h>

static zoe_hit shoot(const stage *s, dvec3 origin, vec3 direction, float max_distance) {
    zoe_hit hit;
    assert_ok(
        zoe_world_cast_ray(s->world, &(zoe_ray){origin, direction, max_distance}, NULL, &hit));
    return hit;
}

static void each_query_finds_a_ball_where_geometry_says(void **state) {
    stage *s = *state;
    zoe_body_id ball = add_static(s, place(make_ball(s->f, 5), 10, 0, 0));
    commit(s);
    /* The radius to the hit, 5, is the long side of a 3-4-5 triangle. */
    const float lengths[] = {1e-42F, 1e-3F, 1, 3e38F};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        zoe_hit hit = shoot(s, (dvec3){0, 3, 0}, v3(lengths[i], 0, 0), INFINITY);
        assert_int_equal(hit.body, ball);
        assert_close(hit.distance, 6, 1e-12);
        assert_close(hit.point.x, 6, 1e-12);
        assert_same_vector(hit.normal, v3(-0.8F, 0.6F, 0), 1e-6);
    }
    zoe_hit hit = shoot(s, (dvec3){0, 3, 0}, v3(1, 0, 0), 5.99F);
    assert_memory_equal(&hit, &(zoe_hit){.body = ZOE_NO_ID}, sizeof hit);

    zoe_volume volume = {{make_ball(s->f, 5)}, {{-10, 6, 0}, {0, 0, 0, 2}}};
    const float reaches[] = {12.1F, INFINITY};
    for (size_t i = 0; i < COUNT_OF(reaches); i++) {
        zoe_shape_cast cast = {volume, {2, 0, 0}, reaches[i]};
        assert_ok(zoe_world_cast_shape(s->world, &cast, NULL, &hit));
        assert_between(hit.distance, 12 - 2e-4, 12);
        assert_same_vector(dv3_sub(hit.point, (dvec3){6, 3, 0}), v3_all(0), 1e-3);
    }
    for (size_t touching = 0; touching < 2; touching++) {
        size_t count = 0;
        volume.pose.position.x = touching ? 2.01 : 1.99;
        assert_ok(zoe_world_overlap(s->world, &volume, NULL, NULL, 0, &count));
        assert_int_equal(count, touching);
    }
    assert_ok(zoe_world_closest_point(s->world, &(zoe_point_query){{2, 6, 0}, 9, 0}, NULL, &hit));
    assert_close(hit.distance, 5, 1e-5);
    assert_same_vector(dv3_sub(hit.point, (dvec3){6, 3, 0}), v3_all(0), 1e-5);
    assert_ok(zoe_world_closest_point(s->world, &(zoe_point_query){{10, 4, 0}, 0, 0}, NULL, &hit));
    assert_close(hit.distance, -1, 1e-5);
    assert_close(hit.point.y, 5, 1e-5);
}

static void a_ray_from_inside_any_solid_hits_it_at_once(void **state) {
    stage *s = *state;
    zoe_shape_part part = part_at(make_box(s->f, 1, 1, 1), v3(0.5F, 0, 0));
    for (uint32_t kind = 0; kind <= SOLID_TYPES; kind++) {
        reset_stage(s, NULL);
        const zoe_shape *shape = kind < CONVEX_TYPES    ? any_solid(s->f, kind, 1)
                                 : kind == CONVEX_TYPES ? make_compound(s->f, &part, 1)
                                                        : make_plane(s->f);
        zoe_body_id id = add_static(s, place(shape, 0, 0.01, 0));
        commit(s);
        vec3 direction = any_direction(s->f);
        zoe_hit hit = shoot(s, (dvec3){0, 0, 0}, direction, kind % 2 ? 0 : 10);
        assert_int_equal(hit.body, id);
        assert_int_equal(hit.flags, ZOE_HIT_STARTED_INSIDE);
        assert_close(hit.distance, 0, 0);
        assert_same_vector(hit.normal, v3_neg(direction), 1e-6);
    }
}

static void a_tie_goes_to_the_lower_id_awake_or_not(void **state) {
    stage *s = *state;
    zoe_body_desc desc = body_at(place(make_box(s->f, 1, 1, 1), 0, 0, 0), ZOE_MOTION_STATIC);
    for (desc.id = 0; desc.id < 30; desc.id += 2)
        add_body(s, desc);
    advance(s, 1);
    for (desc.id = 1; desc.id < 30; desc.id += 2)
        add_body(s, desc);
    commit(s);
    for (int i = 0; i < 200; i++) {
        vec3 away = any_direction(s->f);
        zoe_ray ray = {d3(v3_scale(away, 7)), v3_neg(away), 20};
        zoe_hit hits[20];
        size_t count = 0;
        assert_int_equal(shoot(s, ray.origin, ray.direction, 20).body, 0);
        assert_ok(zoe_world_cast_ray_all(s->world, &ray, NULL, hits, COUNT_OF(hits), &count));
        assert_int_equal(count, 30);
        for (size_t k = 0; k < COUNT_OF(hits); k++)
            assert_int_equal(hits[k].body, k);
    }
}

static void rays_do_not_slip_between_triangles(void **state) {
    stage *s = *state;
    for (uint32_t round = 0; round < 4; round++) {
        reset_stage(s, NULL);
        s->origin = (dvec3){round < 2 ? 0 : 1e6, 0, 0};
        placed_shape ground =
            make_ground(s->f, round % 2 ? ZOE_SHAPE_MESH : ZOE_SHAPE_HEIGHTFIELD, 16, 0.5F, 0.1F);
        zoe_body_id id = add_static(s, ground);
        advance(s, 1);
        for (int i = 0; i < 5000; i++) {
            /* Multiples of half a cell are vertices and the middles of edges. */
            float x = floorf(between(s->f, -14, 15)) / 4;
            dvec3 above = dv3_add(s->origin, v3(x, 1, floorf(between(s->f, -14, 15)) / 4));
            zoe_hit seam = shoot(s, above, v3(0, -1, 0), 2);
            assert_int_equal(seam.body, id);
            vec3 slant = v3_add(in_cube(s->f, 1), v3(0, -2, 0));
            zoe_hit hit = shoot(s, d3_step(seam.point, d3(slant), -3), slant, 20);
            assert_int_equal(hit.body, id);
            assert_close(hit.distance, 3 * v3_length(slant), 1e-5);
        }
    }
}

static void answers_are_as_exact_far_from_the_origin(void **state) {
    stage *s = *state;
    static zoe_hit hits[2][3 * 200];
    for (uint32_t far = 0; far < 2; far++) {
        s->f->dice = 1;
        s->origin = (dvec3){1e6 * far, -1e6 * far, 1e6 * far};
        reset_stage(s, NULL);
        scatter(s, 60);
        zoe_shape_cast cast = {.volume.shape = make_box(s->f, 0.2F, 0.3F, 0.1F),
                               .max_distance = 20};
        for (zoe_hit *hit = hits[far]; hit < hits[far] + COUNT_OF(hits[far]); hit += 3) {
            zoe_ray ray = any_ray(s);
            cast.volume.pose = (zoe_pose){ray.origin, quat_identity()};
            cast.direction = ray.direction;
            assert_ok(zoe_world_cast_ray(s->world, &ray, NULL, hit));
            assert_ok(zoe_world_cast_shape(s->world, &cast, NULL, hit + 1));
            assert_ok(zoe_world_closest_point(s->world, &(zoe_point_query){ray.origin, 5, 0}, NULL,
                                              hit + 2));
        }
    }
    for (size_t i = 0; i < COUNT_OF(hits[0]); i++) {
        assert_int_equal(hits[0][i].body, hits[1][i].body);
        /* A cast may end anywhere within its tolerance. */
        assert_close(hits[0][i].distance, hits[1][i].distance, i % 3 == 1 ? 1e-4 : 1e-6);
    }
}

static void a_loaded_world_gives_the_same_answers(void **state) {
    stage *s = *state;
    scatter(s, 60);
    zoe_world *loaded = reloaded_world(s->f, s->world);
    for (int i = 0; i < 300; i++) {
        zoe_ray ray = any_ray(s);
        zoe_hit expected = shoot(s, ray.origin, ray.direction, ray.max_distance);
        zoe_hit hit;
        assert_ok(zoe_world_cast_ray(loaded, &ray, NULL, &hit));
        assert_memory_equal(&hit, &expected, sizeof hit);
    }
    zoe_world_release(loaded);
}

static uint64_t bytes_to_keep_ticks(stage *s, uint32_t cells) {
    reset_stage(s, NULL);
    placed_shape ground = make_ground(s->f, ZOE_SHAPE_MESH, cells, 1, 0);
    ground.position = (dvec3){-1.25, 0, -1.5};
    add_static(s, ground);
    for (int i = 0; i < 12; i++)
        add_body(s, body_at(place(make_ball(s->f, 0.4F), i, 0.4, 0), ZOE_MOTION_DYNAMIC));
    advance(s, 3);
    assert_ok(zoe_engine_trim(s->f->engine));
    uint64_t before = zoe_engine_memory(s->f->engine);
    zoe_world *kept[10];
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        kept[i] = zoe_world_retain(s->world);
        advance(s, 1);
        assert_close(shoot(s, (dvec3){3, 2, 0}, v3(0, -1, 0), 5).distance, 1.2, 0.01);
    }
    assert_ok(zoe_engine_trim(s->f->engine));
    uint64_t bytes = zoe_engine_memory(s->f->engine) - before;
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        zoe_world_release(kept[i]);
    return bytes;
}

static void a_large_mesh_adds_nothing_to_a_kept_tick(void **state) {
    uint64_t small = bytes_to_keep_ticks(*state, 16);
    assert_true(small > 0);
    assert_int_equal(bytes_to_keep_ticks(*state, 160), small);
}

static void expect_refusal(zoe_status status, const char *words) {
    assert_int_equal(status, ZOE_ERROR_ARGUMENT);
    if (!strstr(zoe_last_error(), words))
        fail_msg("\"%s\" lacks \"%s\"", zoe_last_error(), words);
}

static void bad_questions_are_refused_by_name(void **state) {
    stage *s = *state;
    const zoe_world *w = s->world;
    zoe_hit hits[2] = {{.body = 7}};
    size_t count = 0;
    const zoe_ray good = {{0, 0, 0}, {1, 0, 0}, 1};
    const zoe_ray bad[] = {{{NAN, 0, 0}, {1, 0, 0}, 1},    {{0, 2e9, 0}, {1, 0, 0}, 1},
                           {{0, 0, 0}, {0, 0, 0}, 1},      {{0, 0, 0}, {0, 0, INFINITY}, 1},
                           {{0, 0, 0}, {1, 0, 0}, -1e-3F}, {{0, 0, 0}, {1, 0, 0}, NAN}};
    const char *const names[] = {"origin.x",    "origin.y",     "direction",
                                 "direction.z", "max_distance", "max_distance"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        expect_refusal(zoe_world_cast_ray(w, &bad[i], NULL, hits), names[i]);
        const zoe_ray pair[] = {good, bad[i]};
        expect_refusal(zoe_world_cast_ray_batch(s->f->engine, w, pair, 2, NULL, hits), "ray 1: ");
    }
    expect_refusal(zoe_world_cast_ray(NULL, &good, NULL, hits), "world");
    expect_refusal(zoe_world_cast_ray(w, NULL, NULL, hits), "ray");
    expect_refusal(zoe_world_cast_ray(w, &good, NULL, NULL), "hit");
    expect_refusal(zoe_world_cast_ray_all(w, &good, NULL, NULL, 1, &count), "hits");
    expect_refusal(zoe_world_cast_ray_batch(NULL, w, &good, 1, NULL, hits), "engine");
    expect_refusal(zoe_world_cast_ray(w, &good, &(zoe_query_filter){0}, hits), "struct_size");
    zoe_query_filter filter;
    zoe_query_filter_init(&filter, sizeof filter);
    filter.ignored_count = 1;
    expect_refusal(zoe_world_cast_ray(w, &good, &filter, hits), "ignored");
    filter.flags = 64;
    expect_refusal(zoe_world_cast_ray(w, &good, &filter, hits), "flags");

    zoe_shape_cast cast = {.direction = {1, 0, 0}};
    expect_refusal(zoe_world_cast_shape(w, &cast, NULL, hits), "shape");
    cast.volume.shape = make_plane(s->f);
    expect_refusal(zoe_world_overlap(w, &cast.volume, NULL, NULL, 0, &count), "plane");
    cast.volume.shape = make_ball(s->f, 1);
    expect_refusal(zoe_world_cast_shape(w, &cast, NULL, hits), "rotation");
    expect_refusal(zoe_world_closest_point(w, &(zoe_point_query){{0, 0, NAN}, 1, 0}, NULL, hits),
                   "point.z");
    assert_int_equal(hits[0].body, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_query_finds_a_ball_where_geometry_says),
        STAGE_TEST(a_ray_from_inside_any_solid_hits_it_at_once),
        STAGE_TEST(a_tie_goes_to_the_lower_id_awake_or_not),
        STAGE_TEST(rays_do_not_slip_between_triangles),
        STAGE_TEST(answers_are_as_exact_far_from_the_origin),
        STAGE_TEST(a_loaded_world_gives_the_same_answers),
        STAGE_TEST(a_large_mesh_adds_nothing_to_a_kept_tick),
        STAGE_TEST(bad_questions_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
