/* The life of a shape. Every kind is made through one descriptor, and keeps a tidied copy of it:
 * the copy is what is hashed, what is read back and all that the rest is derived from, so a stored
 * shape comes back with the same bits. */
#include "base/engine.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "geometry/kinds/kinds.h"
#include "geometry/materials.h"

#define FIRST_DESC_SIZE (offsetof(zoe_shape_desc, heights) + sizeof(const float *))
#define FIRST_PROPERTIES_SIZE (offsetof(zoe_shape_properties, bounds_max) + sizeof(zoe_vec3))

#define CLASS_ROW(type, name) [type] = &zoe__##name##_class,
static const shape_class *const CLASSES[] = {SHAPE_KINDS(CLASS_ROW)};

zoe_shape *zoe__blank_shape(pool *owner, zoe_shape_type type, size_t room, char **next) {
    ASSERT(type < COUNT_OF(CLASSES));
    zoe_shape *shape = zoe__block_allocate(owner, padded(sizeof(zoe_shape)) + room);
    if (!shape)
        return NULL;
    *shape = (zoe_shape){.kind = CLASSES[type],
                         .axes = quat_identity(),
                         .flat = true,
                         .desc = {.struct_size = sizeof(zoe_shape_desc), .type = type}};
    *next = (char *)shape + padded(sizeof(zoe_shape));
    return shape;
}

zoe_status zoe__check_count(const char *field, uint64_t count, uint32_t least, uint32_t most) {
    if (count >= least && count <= most)
        return ZOE_OK;
    return FAIL(count < least ? ZOE_ERROR_ARGUMENT : ZOE_ERROR_LIMIT,
                "%s must be from %u to %u, got %llu", field, least, most,
                (unsigned long long)count);
}

zoe_status zoe__check_size(const char *field, float size, float least) {
    return zoe__check_range(field, (double)size, (double)least, (double)ZOE_MAX_SIZE);
}

zoe_status zoe__check_points(const zoe_shape_desc *desc, uint32_t least, uint32_t most) {
    TRY(zoe__check_count("point_count", desc->point_count, least, most));
    const vec3 *points = desc->points;
    REQUIRE(points);
    for (uint32_t i = 0; i < desc->point_count; i++)
        if (zoe__check_vec3("point", points[i], ZOE_MAX_SIZE) != ZOE_OK)
            return FAIL(ZOE_ERROR_ARGUMENT, "points[%u]: %s", i, zoe_last_error());
    return ZOE_OK;
}

zoe_status zoe__plain_shape(pool *owner, zoe_shape_type type, zoe_shape **shape) {
    char *next;
    *shape = zoe__blank_shape(owner, type, 0, &next);
    return *shape ? ZOE_OK : FAIL_MEMORY();
}

/* The numbers from `type` to `spacing_z`, then each array that is not empty, and any source. */
static uint64_t hash_content(const zoe_shape_desc *desc) {
    size_t first = offsetof(zoe_shape_desc, type);
    size_t end = offsetof(zoe_shape_desc, spacing_z) + sizeof(float);
    uint64_t hash = zoe__hash_bytes((const char *)desc + first, end - first, 0);
    if (desc->points)
        hash = zoe__hash_bytes(desc->points, desc->point_count * sizeof(vec3), hash);
    if (desc->triangles)
        hash = zoe__hash_bytes(desc->triangles, 3 * sizeof(uint32_t) * desc->triangle_count, hash);
    if (desc->heights)
        hash = zoe__hash_bytes(desc->heights, sizeof(float) * desc->columns * desc->rows, hash);
    first = offsetof(zoe_shape_part, position);
    end = offsetof(zoe_shape_part, restitution) + sizeof(float);
    for (uint32_t i = 0; i < desc->part_count; i++) {
        const zoe_shape_part *part = &desc->parts[i];
        hash = zoe__hash_bytes(&part->shape->hash, sizeof(uint64_t), hash);
        hash = zoe__hash_bytes((const char *)part + first, end - first, hash);
    }
    if (desc->materials) {
        hash = zoe__hash_bytes(desc->materials, desc->material_count * sizeof(zoe_material), hash);
        hash = zoe__hash_bytes(desc->material_indices, (size_t)material_index_count(desc), hash);
    }
    if (desc->source) {
        hash = zoe__hash_bytes(&desc->source->hash, sizeof(uint64_t), hash);
        hash = zoe__hash_bytes(&desc->scale, sizeof(vec3), hash);
    }
    return hash;
}

static void measure_span(zoe_shape *shape) {
    aabb box = zoe__shape_bounds(shape, quat_identity());
    vec3 half = v3_max(v3_sub(box.max, shape->center), v3_sub(shape->center, box.min));
    float longest = v3_largest(half);
    shape->half_span = half;
    shape->slender = v3_dot(half, half) - longest * longest < 0.25F * shape->sweep * shape->sweep;
}

zoe_status zoe__make_shape(pool *owner, const zoe_shape_desc *desc, zoe_shape **shape) {
    zoe_shape *made = NULL;
    TRY(CLASSES[desc->type]->build(owner, desc, &made));
    made->hash = hash_content(&made->desc);
    if (is_solid(made))
        measure_span(made);
    *shape = made;
    return ZOE_OK;
}

zoe_status zoe_shape_create(zoe_engine *engine, const zoe_shape_desc *desc, zoe_shape **shape) {
    REQUIRE(engine);
    REQUIRE(desc);
    REQUIRE(shape);
    DEFAULT_FLOAT_MODE();
    zoe_shape_desc full = ZOE_SHAPE_DESC_INIT;
    TRY(zoe__read_desc("zoe_shape_desc", desc, FIRST_DESC_SIZE, &full, sizeof(full)));
    if (full.type == ZOE_SHAPE_SOFT)
        return FAIL(ZOE_ERROR_ARGUMENT, "type must not be soft: use zoe_shape_create_soft");
    if (full.type >= COUNT_OF(CLASSES))
        return FAIL(ZOE_ERROR_ARGUMENT, "type must be a zoe_shape_type, got %u", full.type);
    if (full.type == ZOE_SHAPE_SCALED)
        return zoe__scale_shape(engine->pool, full.source, full.scale, shape);
    return zoe__make_shape(engine->pool, &full, shape);
}

static zoe_status create(zoe_engine *engine, zoe_shape_type type, zoe_shape_desc desc,
                         zoe_shape **shape) {
    desc.struct_size = sizeof(desc);
    desc.type = type;
    return zoe_shape_create(engine, &desc, shape);
}

zoe_status zoe_shape_create_sphere(zoe_engine *engine, float radius, zoe_shape **shape) {
    return create(engine, ZOE_SHAPE_SPHERE, (zoe_shape_desc){.radius = radius}, shape);
}

zoe_status zoe_shape_create_capsule(zoe_engine *engine, float radius, float half_height,
                                    zoe_shape **shape) {
    return create(engine, ZOE_SHAPE_CAPSULE,
                  (zoe_shape_desc){.radius = radius, .half_height = half_height}, shape);
}

zoe_status zoe_shape_create_box(zoe_engine *engine, zoe_vec3 half_extents, zoe_shape **shape) {
    return create(engine, ZOE_SHAPE_BOX, (zoe_shape_desc){.half_extents = half_extents}, shape);
}

zoe_status zoe_shape_create_plane(zoe_engine *engine, zoe_shape **shape) {
    return create(engine, ZOE_SHAPE_PLANE, (zoe_shape_desc){0}, shape);
}

zoe_status zoe_shape_create_cylinder(zoe_engine *engine, float radius, float half_height,
                                     zoe_shape **shape) {
    return create(engine, ZOE_SHAPE_CYLINDER,
                  (zoe_shape_desc){.radius = radius, .half_height = half_height}, shape);
}

zoe_status zoe_shape_create_hull(zoe_engine *engine, const zoe_vec3 *points, uint32_t point_count,
                                 zoe_shape **shape) {
    return create(engine, ZOE_SHAPE_HULL,
                  (zoe_shape_desc){.points = points, .point_count = point_count}, shape);
}

zoe_status zoe_shape_create_compound(zoe_engine *engine, const zoe_shape_part *parts,
                                     uint32_t part_count, zoe_shape **shape) {
    return create(engine, ZOE_SHAPE_COMPOUND,
                  (zoe_shape_desc){.parts = parts, .part_count = part_count}, shape);
}

zoe_status zoe_shape_create_mesh(zoe_engine *engine, const zoe_vec3 *points, uint32_t point_count,
                                 const uint32_t *triangles, uint32_t triangle_count,
                                 zoe_shape **shape) {
    zoe_shape_desc desc = {.points = points,
                           .point_count = point_count,
                           .triangles = triangles,
                           .triangle_count = triangle_count};
    return create(engine, ZOE_SHAPE_MESH, desc, shape);
}

zoe_status zoe_shape_create_heightfield(zoe_engine *engine, const float *heights, uint32_t columns,
                                        uint32_t rows, float spacing_x, float spacing_z,
                                        zoe_shape **shape) {
    zoe_shape_desc desc = {.heights = heights,
                           .columns = columns,
                           .rows = rows,
                           .spacing_x = spacing_x,
                           .spacing_z = spacing_z};
    return create(engine, ZOE_SHAPE_HEIGHTFIELD, desc, shape);
}

zoe_status zoe_shape_create_scaled(zoe_engine *engine, const zoe_shape *source, zoe_vec3 scale,
                                   zoe_shape **shape) {
    return create(engine, ZOE_SHAPE_SCALED, (zoe_shape_desc){.source = source, .scale = scale},
                  shape);
}

zoe_shape *zoe_shape_retain(const zoe_shape *shape) {
    return zoe__block_retain(shape);
}

void zoe_shape_release(zoe_shape *shape) {
    if (!zoe__block_drop(shape))
        return;
    /* Parts are never compounds, so they hold nothing themselves. */
    for (uint32_t i = 0; i < shape->desc.part_count; i++)
        zoe__block_release(shape->desc.parts[i].shape);
    /* A scaled shape's tree is only a head, in its own block, on its source's nodes. */
    if (shape->kind->release)
        shape->kind->release(shape);
    else if (shape->desc.source)
        zoe_shape_release((zoe_shape *)shape->desc.source);
    else
        zoe__block_release(shape->tree);
    zoe__block_recycle(shape);
}

uint64_t zoe_shape_hash(const zoe_shape *shape) {
    return shape ? shape->hash : 0;
}

void zoe_shape_part_init(zoe_shape_part *part) {
    if (part)
        *part = (zoe_shape_part)ZOE_SHAPE_PART_INIT;
}

void zoe_shape_desc_init(zoe_shape_desc *desc, size_t size) {
    const zoe_shape_desc defaults = ZOE_SHAPE_DESC_INIT;
    zoe__init_desc(&defaults, sizeof(defaults), desc, size);
}

void zoe_shape_properties_init(zoe_shape_properties *properties, size_t size) {
    const zoe_shape_properties defaults = ZOE_SHAPE_PROPERTIES_INIT;
    zoe__init_desc(&defaults, sizeof(defaults), properties, size);
}

zoe_status zoe_shape_describe(const zoe_shape *shape, zoe_shape_desc *desc) {
    REQUIRE(shape);
    REQUIRE(desc);
    return zoe__write_desc("zoe_shape_desc", &shape->desc, sizeof(*desc), FIRST_DESC_SIZE, desc);
}

zoe_status zoe_shape_get_properties(const zoe_shape *shape, zoe_shape_properties *properties) {
    REQUIRE(shape);
    REQUIRE(properties);
    zoe_shape_properties full = {sizeof(full), shape->volume,     shape->center,    shape->inertia,
                                 shape->axes,  shape->bounds.min, shape->bounds.max};
    return zoe__write_desc("zoe_shape_properties", &full, sizeof(full), FIRST_PROPERTIES_SIZE,
                           properties);
}
