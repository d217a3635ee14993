#include "geometry/soft/soft_shape.h"

#include "base/engine.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "geometry/kinds/kinds.h"

enum {
    FIRST_SOFT_SIZE = offsetof(zoe_soft_desc, self_collision) + sizeof(uint32_t)
};

static void release_soft(const zoe_shape *shape) {
    zoe__block_release(soft_of(shape)->tethers);
    if (shape->desc.source)
        zoe_shape_release((zoe_shape *)shape->desc.source);
    else
        zoe__release_fabric(soft_of(shape)->fabric);
}

/* No body may have it by the rule for rigid ones, so that nothing takes it for a solid. */
static const shape_class soft_class = {
    .form = FORM_TRIANGLES,
    .soft = true,
    .bounds = zoe__loose_bounds,
    .cast_ray = zoe__cast_at_mesh,
    .open_leaf = zoe__batch_mesh_leaf,
    .draw = zoe__draw_mesh,
    .release = release_soft,
};

static soft_shape plain_soft(const fabric *of) {
    return (soft_shape){.shape = {.kind = &soft_class,
                                  .thickness = FLT_MAX,
                                  .volume = of->volume,
                                  .two_sided = !of->closed,
                                  .tree = of->tree,
                                  .desc = {.struct_size = sizeof(zoe_shape_desc),
                                           .type = ZOE_SHAPE_SOFT,
                                           .point_count = of->desc.vertex_count,
                                           .triangle_count = of->facet_count,
                                           .points = of->desc.vertices,
                                           .triangles = of->surface}},
                        .fabric = of};
}

/* Sets the mass and the sizes from the points. */
static void measure(soft_shape *soft) {
    zoe_shape *shape = &soft->shape;
    const fabric *of = soft->fabric;
    fit_sums sums = {0};
    quad_bounds all = {quad_all(FLT_MAX), quad_all(-FLT_MAX)};
    for (uint32_t i = 0; i < of->desc.vertex_count; i++) {
        const quad point = quad_of(shape->desc.points[i], 0);
        add_to_fit(&sums, shape->desc.points[i], v3_all(0), of->shares[i]);
        all = bounds_around(all, (quad_bounds){point, point});
    }
    const float radius = max_f(of->desc.thickness / 2, ZOE_MIN_SIZE);
    shape->center = d3_round(d3_scale(sums.point, 1 / sums.weight));
    zoe__set_inertia(shape, zoe__fitted_spread(&sums, radius));
    shape->bounds = aabb_grow(aabb_of_bounds(all), radius);
    if (soft->head.hold_count > 0)
        shape->bounds = aabb_union(shape->bounds, soft->head.ties);
    shape->half_span =
        v3_max(v3_sub(shape->bounds.max, shape->center), v3_sub(shape->center, shape->bounds.min));
    shape->sweep = shape->bounding_radius = v3_length(shape->half_span);
    shape->extent = v3_length(v3_max(v3_abs(shape->bounds.min), v3_abs(shape->bounds.max)));
}

static uint64_t hash_desc(const zoe_soft_desc *desc) {
    const size_t first = offsetof(zoe_soft_desc, thickness);
    uint64_t hash = zoe__hash_bytes((const char *)desc + first, FIRST_SOFT_SIZE - first,
                                    ZOE_SHAPE_SOFT + (desc->tetrahedra ? 1ULL << 32 : 0));
    hash = zoe__hash_bytes(desc->vertices, desc->vertex_count * sizeof(vec3), hash);
    return desc->tetrahedra ? zoe__hash_bytes(desc->tetrahedra,
                                              4 * sizeof(uint32_t) * desc->tetrahedron_count, hash)
                            : zoe__hash_bytes(desc->triangles,
                                              3 * sizeof(uint32_t) * desc->triangle_count, hash);
}

zoe_status zoe__make_soft_shape(pool *owner, const zoe_soft_desc *desc, zoe_shape **shape) {
    const fabric *of = NULL;
    TRY(zoe__make_fabric(owner, desc, &of));
    soft_shape *made = zoe__block_allocate(owner, sizeof *made);
    if (!made) {
        zoe__release_fabric(of);
        return FAIL_MEMORY();
    }
    *made = plain_soft(of);
    measure(made);
    made->shape.hash = hash_desc(&of->desc);
    *shape = &made->shape;
    return ZOE_OK;
}

/* ---- Poses */

blank_pose zoe__begin_pose(pool *owner, const zoe_shape *like, uint32_t hold_count, size_t extra) {
    const fabric *of = soft_of(like)->fabric;
    const size_t vectors = of->desc.vertex_count * sizeof(vec3);
    const size_t nodes = of->node_count * sizeof(bvh_node);
    const size_t holds = hold_count * sizeof(zoe_hold);
    char *next = zoe__block_take(owner, padded(sizeof(soft_shape)) + padded(sizeof(bvh)) + nodes +
                                            2 * padded(vectors) + padded(holds) + extra);
    if (!next)
        return (blank_pose){0};
    blank_pose pose = {.made = carve(&next, sizeof(soft_shape))};
    bvh *tree = carve(&next, sizeof *tree);
    *tree = (bvh){.nodes = carve(&next, nodes), .items = of->tree->items};
    soft_shape *made = pose.made;
    *made = plain_soft(of);
    made->shape.tree = tree;
    made->shape.desc.source = zoe_shape_retain(shape_at_rest(like));
    made->shape.desc.points = pose.points = carve(&next, vectors);
    made->velocities = pose.velocities = carve(&next, vectors);
    made->holds = pose.holds = carve(&next, holds);
    made->head.hold_count = hold_count;
    pose.extra = next;
    return pose;
}

static quad_bounds leaf_bounds(const zoe_shape *shape, uint32_t child) {
    const uint32_t *ids = shape->tree->items + (child >> BVH_LEAF_BITS);
    quad_bounds all = {quad_all(FLT_MAX), quad_all(-FLT_MAX)};
    for (uint32_t i = 0; i < leaf_size_of(child); i++) {
        const uint32_t *at = shape->desc.triangles + 3 * (size_t)ids[i];
        UNROLL for (uint32_t k = 0; k < 3; k++) {
            /* A pose's velocities follow its points, so the last can be loaded whole. */
            const quad point = load_quad(&shape->desc.points[at[k]], 0);
            all = bounds_around(all, (quad_bounds){point, point});
        }
    }
    return all;
}

/* The tree keeps the form that it has at rest. A node's children come after it. */
static void refit(const fabric *of, zoe_shape *shape) {
    bvh *tree = (bvh *)shape->tree;
    bvh_node *nodes = (bvh_node *)tree->nodes;
    for (uint32_t i = of->node_count; i-- > 0;) {
        const uint32_t *children = of->tree->nodes[i].children;
        quad_bounds boxes[4];
        for (uint32_t k = 0; k < 4; k++)
            boxes[k] = !children[k] ? boxes[0]
                       : leaf_size_of(children[k])
                           ? leaf_bounds(shape, children[k])
                           : quad_box_bounds(&nodes[children[k] >> BVH_LEAF_BITS].boxes);
        nodes[i].boxes = quad_box_of(boxes);
        memcpy(nodes[i].children, children, sizeof nodes[i].children);
    }
    tree->bounds = aabb_of_bounds(quad_box_bounds(&nodes->boxes));
}

static bool holds_the_same(const soft_shape *a, const soft_shape *b) {
    bool same = a->fabric == b->fabric && a->head.hold_count == b->head.hold_count;
    for (uint32_t i = 0; same && i < a->head.hold_count; i++)
        same = a->holds[i].vertex == b->holds[i].vertex;
    return same;
}

bool zoe__finish_pose(soft_shape *pose, const soft_shape *earlier) {
    const fabric *of = pose->fabric;
    const uint32_t count = of->desc.vertex_count;
    const uint32_t holds = pose->head.hold_count;
    refit(of, &pose->shape);
    measure(pose);
    float square = 0;
    for (uint32_t i = 0; i < count; i++)
        square = max_f(square, v3_dot(pose->velocities[i], pose->velocities[i]));
    pose->speed = sqrtf(square);
    uint64_t hash = zoe__hash_bytes(&pose->head, sizeof pose->head, pose->shape.desc.source->hash);
    hash = zoe__hash_bytes(pose->shape.desc.points, count * sizeof(vec3), hash);
    hash = zoe__hash_bytes(pose->velocities, count * sizeof(vec3), hash);
    pose->shape.hash = zoe__hash_bytes(pose->holds, holds * sizeof(zoe_hold), hash);
    if (holds == 0 || !is_inextensible(of))
        return true;
    pose->tethers = earlier && holds_the_same(pose, earlier)
                        ? zoe__block_retain(earlier->tethers)
                        : zoe__make_tethers(zoe__block_pool(pose), of, pose->holds, holds);
    return pose->tethers != NULL;
}

/* ---- Public calls */

void zoe_soft_desc_init(zoe_soft_desc *desc, size_t size) {
    const zoe_soft_desc defaults = ZOE_SOFT_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

zoe_status zoe__read_soft_desc(const zoe_soft_desc *given, zoe_soft_desc *desc) {
    *desc = (zoe_soft_desc)ZOE_SOFT_DESC_INIT;
    return zoe__read_desc("zoe_soft_desc", given, FIRST_SOFT_SIZE, desc, sizeof *desc);
}

zoe_status zoe_shape_create_soft(zoe_engine *engine, const zoe_soft_desc *desc, zoe_shape **shape) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(engine);
    REQUIRE(desc);
    REQUIRE(shape);
    zoe_soft_desc full;
    TRY(zoe__read_soft_desc(desc, &full));
    return zoe__make_soft_shape(engine->pool, &full, shape);
}

zoe_status zoe_shape_describe_soft(const zoe_shape *shape, zoe_soft_desc *desc) {
    REQUIRE(shape);
    REQUIRE(desc);
    if (!is_soft(shape))
        return FAIL(ZOE_ERROR_ARGUMENT, "shape must be soft");
    return zoe__write_desc("zoe_soft_desc", &soft_of(shape)->fabric->desc, sizeof *desc,
                           FIRST_SOFT_SIZE, desc);
}
