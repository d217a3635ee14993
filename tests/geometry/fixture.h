/* Seeded shapes and poses for the geometry tests. Shapes live until the test ends. */
#ifndef ZOE_TESTS_GEOMETRY_FIXTURE_H
#define ZOE_TESTS_GEOMETRY_FIXTURE_H

#include "../support/checks.h"
#include "geometry/manifold.h"
#include "geometry/wide.h"

#include <zoetrope/zoetrope.h>

typedef struct fixture {
    zoe_engine *engine;
    uint64_t dice;
    uint32_t count;
    zoe_shape *shapes[4096];
} fixture;

/* ZOE_TEST_SEED in the environment gives other cases. */
int set_up(void **state);
int tear_down(void **state);
#define GEOMETRY_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

#define assert_same_vector(a, b, slack) assert_between(v3_length(v3_sub(a, b)), 0, slack)

float between(fixture *f, float low, float high);
vec3 in_cube(fixture *f, float half);
vec3 any_direction(fixture *f);
quat any_rotation(fixture *f);
quat turn_about(vec3 axis, float angle);

/* The world, saved and loaded again. The caller releases it. */
zoe_world *reloaded_world(const fixture *f, const zoe_world *world);

const zoe_shape *make_shape(fixture *f, zoe_shape_desc desc);
const zoe_shape *make_ball(fixture *f, float radius);
const zoe_shape *make_box(fixture *f, float x, float y, float z);
const zoe_shape *make_rod(fixture *f, zoe_shape_type type, float radius, float half_height);
const zoe_shape *make_plane(fixture *f);
const zoe_shape *make_hull(fixture *f, const vec3 *points, uint32_t count);
const zoe_shape *make_compound(fixture *f, const zoe_shape_part *parts, uint32_t count);
zoe_shape_part part_at(const zoe_shape *shape, vec3 position);

/* A box as a hull or a closed mesh, whose lower face is `taper` times as wide as its upper. */
const zoe_shape *make_block(fixture *f, zoe_shape_type type, vec3 half, float taper);
/* A slab as a compound of such blocks, `across` by `across`; of true boxes if `taper` is 1. */
const zoe_shape *make_tiles(fixture *f, uint32_t across, vec3 half, float taper);

/* A square of `cells` a side about x = z = 0, as a mesh or as a height field, which is placed so
 * that the two coincide. */
typedef float height_fn(const void *context, uint32_t column, uint32_t row);
placed_shape make_terrain(fixture *f, zoe_shape_type type, uint32_t cells, float cell,
                          height_fn *height, const void *context);
/* The same, with hills of the given height. */
placed_shape make_ground(fixture *f, zoe_shape_type type, uint32_t cells, float cell, float hills);

/* A hull of radius 0.6 and height 0.6 with `inner` more points in each end, all off by `noise`. */
const zoe_shape *make_rough_prism(fixture *f, uint32_t sides, uint32_t inner, float noise);
/* LEVEL_FLOORS of them, of every kind. Each has its top at y = 0, and reaches 3 m from the origin.
 */
void make_floors(fixture *f, placed_shape *floors);

enum {
    LEVEL_FLOORS = 8,
    CONVEX_TYPES = 5,
    SOLID_TYPES = 6
};

/* Kinds 0 to 5: a sphere, capsule, box, cylinder, hull or compound that reaches about `size`. */
const zoe_shape *any_solid(fixture *f, uint32_t kind, float size);

static inline placed_shape place(const zoe_shape *shape, double x, double y, double z) {
    return (placed_shape){shape, {x, y, z}, quat_identity()};
}

typedef struct manifold_list {
    uint32_t count;
    manifold all[64];
    float least_gap;
} manifold_list;

/* A manifold_fn that checks what must hold of any manifold. */
void collect_manifold(void *list, const manifold *found);
/* One plane parts the pair: it has one manifold, and a hull's bumps may have a second. */
void assert_one_plane(const manifold_list *list, const zoe_shape *a, const zoe_shape *b);
/* With a margin of 2 cm, and `a` fixed if asked. */
manifold_list manifolds_of(placed_shape a, placed_shape b, vec3 travel, bool fixed);

#endif
