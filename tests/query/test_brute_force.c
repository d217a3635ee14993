/* Every query against asking each body in turn, with no tree, no pruning and the C library's sort.
 * The geometry tests check what one body answers. */
#include "stage.h"

#include "geometry/cast.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST = 512,
    TRIALS = 150
};

typedef struct body_list {
    size_t count;
    zoe_body_desc bodies[MOST];
} body_list;

typedef struct answers {
    size_t count;
    zoe_hit hits[MOST];
} answers;

/* One query of any kind: a ray has no shape, and a point no direction either. */
typedef struct trial {
    zoe_query_filter filter;
    zoe_body_id ignored[40];
    placed_shape from;
    vec3 direction;
    float max_distance;
} trial;

typedef bool (*oracle_fn)(const trial *t, const placed_shape *target, zoe_hit *hit);

static bool is_seen(const zoe_query_filter *filter, const zoe_body_desc *b) {
    for (uint32_t i = 0; i < filter->ignored_count; i++)
        if (filter->ignored[i] == b->id)
            return false;
    const uint32_t bits[] = {[ZOE_MOTION_DYNAMIC] = ZOE_QUERY_DYNAMIC,
                             [ZOE_MOTION_STATIC] = ZOE_QUERY_STATIC,
                             [ZOE_MOTION_KINEMATIC] = ZOE_QUERY_KINEMATIC,
                             [ZOE_MOTION_PARTICLE] = ZOE_QUERY_PARTICLE};
    return (b->category & filter->mask) && (filter->category == 0 || b->mask & filter->category) &&
           (filter->motions & bits[b->motion]) &&
           (filter->flags & ZOE_QUERY_SENSORS || !(b->flags & ZOE_BODY_SENSOR));
}

static int compare_hits(const void *first, const void *second) {
    const zoe_hit *a = first;
    const zoe_hit *b = second;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->body < b->body ? -1 : 1;
}

static void ask_each(const body_list *all, const trial *t, oracle_fn oracle, answers *found) {
    found->count = 0;
    found->hits[0] = (zoe_hit){.body = ZOE_NO_ID};
    for (const zoe_body_desc *b = all->bodies; b < all->bodies + all->count; b++) {
        zoe_hit hit = {.body = b->id};
        if (is_seen(&t->filter, b) &&
            oracle(t, &(placed_shape){b->shape, b->position, b->rotation}, &hit))
            found->hits[found->count++] = hit;
    }
    qsort(found->hits, found->count, sizeof(zoe_hit), compare_hits);
}

static double note_nearest(void *context, const shape_hit *hit) {
    shape_hit *nearest = context;
    if (hit->fraction < nearest->fraction ||
        (hit->fraction == nearest->fraction &&
         (hit->started_inside == nearest->started_inside ? hit->part < nearest->part
                                                         : hit->started_inside)))
        *nearest = *hit;
    return 1;
}

static bool along_path(const trial *t, const placed_shape *target, zoe_hit *hit) {
    double length = sqrt(d3_dot(d3(t->direction), d3(t->direction)));
    /* Scaling by a power of two keeps a ray's direction exact. */
    double scale = t->from.shape ? (double)t->max_distance / length : 0x1p30;
    cast_path path = {d3_round(d3_scale(d3(t->direction), scale)), 1,
                      t->filter.flags & ZOE_QUERY_BACK_FACES};
    shape_hit nearest = {.fraction = 2};
    if (t->from.shape)
        zoe__cast_shape(target, &t->from, path, note_nearest, &nearest);
    else
        zoe__cast_ray(target, t->from.position, path, note_nearest, &nearest);
    hit->distance = nearest.fraction * sqrt(d3_dot(d3(path.travel), d3(path.travel)));
    hit->point = nearest.point;
    hit->normal = nearest.normal;
    hit->part = nearest.part;
    hit->flags = nearest.started_inside ? ZOE_HIT_STARTED_INSIDE : 0;
    return nearest.fraction <= 1 && hit->distance <= (double)t->max_distance;
}

static bool overlapping(const trial *t, const placed_shape *target, zoe_hit *hit) {
    (void)hit;
    return zoe__shapes_overlap(target, &t->from);
}

static bool near_point(const trial *t, const placed_shape *target, zoe_hit *hit) {
    shape_gap gap;
    assert_true(zoe__find_closest_point(target, t->from.position, FLT_MAX, &gap));
    *hit = (zoe_hit){hit->body,  (double)gap.distance, gap.on_a, gap.normal,
                     gap.part_a, gap.distance < 0,     {0}};
    return gap.distance <= t->max_distance;
}

static void choose_trial(stage *s, const body_list *all, bool with_shape, trial *t) {
    zoe_ray ray = any_ray(s);
    *t = (trial){.filter = ZOE_QUERY_FILTER_INIT,
                 .from.position = ray.origin,
                 .direction = ray.direction,
                 .max_distance = ray.max_distance};
    if (with_shape) {
        t->from.shape = any_solid(s->f, (uint32_t)between(s->f, 0, SOLID_TYPES), 2.5F);
        t->from.rotation = any_rotation(s->f);
        t->max_distance = min_f(t->max_distance, 30);
    }
    if (between(s->f, 0, 1) < 0.5F)
        return;
    t->filter.mask = (uint32_t)between(s->f, 8, 32);
    t->filter.category = (uint32_t)between(s->f, 0, 6);
    t->filter.motions = (uint32_t)between(s->f, 1, 16);
    t->filter.flags = (uint32_t)between(s->f, 0, 4);
    t->filter.ignored = t->ignored;
    t->filter.ignored_count = COUNT_OF(t->ignored);
    for (uint32_t i = 0; i < COUNT_OF(t->ignored); i++)
        t->ignored[i] = all->bodies[(size_t)between(s->f, 0, (float)all->count - 1)].id;
}

/* The closest must lead the list, and a short list must be the start of the long one. */
static void expect_hits(const answers *expected, const zoe_hit *closest, const answers *all,
                        const zoe_hit *first_two) {
    for (size_t i = 0; i < expected->count; i++) {
        const zoe_hit *hit = &expected->hits[i];
        assert_finite(hit->distance + SUM_OF_PARTS(hit->point) + SUM_OF_PARTS(hit->normal));
    }
    assert_memory_equal(closest, expected->hits, sizeof(zoe_hit));
    assert_int_equal(all->count, expected->count);
    assert_memory_equal(all->hits, expected->hits, all->count * sizeof(zoe_hit));
    assert_memory_equal(first_two, expected->hits,
                        min_u((uint32_t)all->count, 2) * sizeof(zoe_hit));
}

static zoe_volume volume_of(const trial *t) {
    return (zoe_volume){{t->from.shape}, {t->from.position, t->from.rotation}};
}

static void check_ray(const zoe_world *world, const trial *t, const answers *expected) {
    zoe_ray ray = {t->from.position, t->direction, t->max_distance};
    zoe_hit closest;
    zoe_hit two[2];
    answers all;
    bool blocked = false;
    assert_ok(zoe_world_cast_ray(world, &ray, &t->filter, &closest));
    assert_ok(zoe_world_cast_ray_all(world, &ray, &t->filter, all.hits, MOST, &all.count));
    assert_ok(zoe_world_cast_ray_all(world, &ray, &t->filter, two, 2, &all.count));
    assert_ok(zoe_world_cast_ray_any(world, &ray, &t->filter, &blocked));
    expect_hits(expected, &closest, &all, two);
    assert_int_equal(blocked, expected->count > 0);
}

static void check_cast(const zoe_world *world, const trial *t, const answers *expected) {
    zoe_shape_cast cast = {volume_of(t), t->direction, t->max_distance};
    zoe_hit closest;
    zoe_hit two[2];
    answers all;
    assert_ok(zoe_world_cast_shape(world, &cast, &t->filter, &closest));
    assert_ok(zoe_world_cast_shape_all(world, &cast, &t->filter, all.hits, MOST, &all.count));
    assert_ok(zoe_world_cast_shape_all(world, &cast, &t->filter, two, 2, &all.count));
    expect_hits(expected, &closest, &all, two);
}

static void check_overlap(const zoe_world *world, const trial *t, const answers *expected) {
    zoe_volume volume = volume_of(t);
    zoe_body_id ids[MOST];
    for (size_t capacity = 1; capacity <= MOST; capacity *= 8) {
        size_t count = 0;
        assert_ok(zoe_world_overlap(world, &volume, &t->filter, ids, capacity, &count));
        assert_int_equal(count, expected->count);
        for (size_t i = 0; i < count && i < capacity; i++)
            assert_int_equal(ids[i], expected->hits[i].body);
    }
}

static void check_point(const zoe_world *world, const trial *t, const answers *expected) {
    zoe_hit hit;
    zoe_point_query query = {t->from.position, t->max_distance, 0};
    assert_ok(zoe_world_closest_point(world, &query, &t->filter, &hit));
    assert_memory_equal(&hit, expected->hits, sizeof hit);
}

static void list_bodies(const zoe_world *world, body_list *all) {
    zoe_body_id ids[MOST];
    assert_ok(zoe_world_bodies(world, ids, MOST, &all->count));
    for (size_t i = 0; i < all->count; i++) {
        all->bodies[i] = (zoe_body_desc)ZOE_BODY_DESC_INIT;
        assert_ok(zoe_world_body_desc(world, ids[i], &all->bodies[i]));
    }
}

/* On worlds with too few awake bodies for an index and with many, near the origin and far from it,
 * straight after an edit and after ticks. */
static void compare(stage *s, bool with_shape, oracle_fn oracle,
                    void (*check)(const zoe_world *, const trial *, const answers *)) {
    static body_list all;
    size_t hits = 0;
    for (uint32_t round = 0; round < 4; round++) {
        reset_stage(s, NULL);
        s->origin = (dvec3){round % 2 * 1e6, 0, round == 3 ? -9e8 : 0};
        scatter(s, round == 0 ? 5 : 50 * round);
        advance(s, round == 2 ? 2 : 0);
        list_bodies(s->world, &all);
        for (uint32_t i = 0; i < TRIALS; i++) {
            trial t;
            answers expected;
            choose_trial(s, &all, with_shape, &t);
            ask_each(&all, &t, oracle, &expected);
            check(s->world, &t, &expected);
            hits += expected.count > 0;
        }
    }
    assert_true(hits > TRIALS / 2);
}

static void rays_agree_with_brute_force(void **state) {
    compare(*state, false, along_path, check_ray);
}

static void shape_casts_agree_with_brute_force(void **state) {
    compare(*state, true, along_path, check_cast);
}

static void overlaps_agree_with_brute_force(void **state) {
    compare(*state, true, overlapping, check_overlap);
}

static void closest_points_agree_with_brute_force(void **state) {
    compare(*state, false, near_point, check_point);
}

/* Clumps at many scales, and bodies at one very point, are what a grid of codes finds hardest. */
static void the_index_copes_with_strays_and_heaps(void **state) {
    static body_list all;
    stage *s = *state;
    const zoe_shape *ball = make_ball(s->f, 0.5F);
    for (int i = 0; i < 400; i++) {
        double far = i < 60 ? ldexp(1, i / 2) * (i % 2 ? 1 : -1) : 0;
        dvec3 at = i < 300 ? any_point(s) : (dvec3){1, 2, 3};
        add_body(s, body_at(place(ball, at.x + far, at.y, at.z), ZOE_MOTION_DYNAMIC));
    }
    add_static(s, place(make_plane(s->f), 0, -12, 0));
    commit(s);
    list_bodies(s->world, &all);
    for (size_t i = 0; i < all.count; i++) {
        trial t;
        answers expected;
        choose_trial(s, &all, false, &t);
        t.from.position = dv3_add(all.bodies[i].position, v3_scale(t.direction, -2));
        ask_each(&all, &t, along_path, &expected);
        check_ray(s->world, &t, &expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(rays_agree_with_brute_force),
        STAGE_TEST(shape_casts_agree_with_brute_force),
        STAGE_TEST(overlaps_agree_with_brute_force),
        STAGE_TEST(closest_points_agree_with_brute_force),
        STAGE_TEST(the_index_copes_with_strays_and_heaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
