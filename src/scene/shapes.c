/* Shapes. A type of shape is one row of `shape_types`, whose keys fill a zoe_shape_desc. Named
 * shapes are made on first use, so that they may refer to each other in any order. */
#include <string.h>

#include "scene/loader.h"
#include "scene/models.h"
#include "scene/spelling.h"

static zoe_status read_points(loader *load, const node *at, void *out) {
    zoe_shape_desc *desc = out;
    const void *points = NULL;
    TRY(zoe__scene_read_array(load, at, zoe__json_vec3, sizeof(zoe_vec3), &desc->point_count,
                              &points));
    desc->points = points;
    return ZOE_OK;
}

static zoe_status read_triangles(loader *load, const node *at, void *out) {
    zoe_shape_desc *desc = out;
    const void *indices = NULL;
    TRY(zoe__scene_read_array(load, at, zoe__json_triple, 3 * sizeof(uint32_t),
                              &desc->triangle_count, &indices));
    desc->triangles = indices;
    return ZOE_OK;
}

static zoe_status read_file(loader *load, const node *at, void *desc) {
    const char *name = NULL;
    TRY(zoe__json_text(load, at, (void *)&name));
    if (!*name)
        return REFUSE(at, "must not be empty");
    const char *path = zoe__scene_path_beside(load, load->path, name);
    if (!path)
        return REFUSE_MEMORY();
    zoe_status status = zoe__scene_read_model(load, path, desc);
    return status == ZOE_OK ? status
                            : REFUSE_AS(status, at, "%.200s: %s", path, zoe_scene_last_error());
}

typedef struct grid {
    uint32_t columns, rows;
    const void *items;
} grid;

/* Reads a list of rows of one length. Every row is measured before any memory is taken, so that it
 * follows the size of the file. */
static zoe_status read_rows(loader *load, const node *at, const char *what, reader *read,
                            size_t item_size, grid *found) {
    size_t rows = 0;
    size_t columns = 0;
    TRY(zoe__json_length(at, &rows));
    for (size_t i = 0; i < rows; i++) {
        node row = item_of(at, i);
        size_t length = 0;
        TRY(zoe__json_length(&row, &length));
        if (i > 0 && length != columns)
            return REFUSE(&row, "expected %zu %s, as in the first row, got %zu", columns, what,
                          length);
        columns = length;
    }
    char *items = zoe__scene_borrow(load, rows * columns, item_size);
    if (!items)
        return REFUSE_MEMORY();
    for (size_t i = 0; i < rows; i++) {
        node row = item_of(at, i);
        TRY(zoe__json_each(load, &row, read, items + i * columns * item_size, item_size));
    }
    *found = (grid){(uint32_t)columns, (uint32_t)rows, items};
    return ZOE_OK;
}

static zoe_status read_height(UNUSED loader *load, const node *at, void *out) {
    float *height = out;
    if (json_is_null(at->json)) {
        *height = ZOE_HOLE;
        return ZOE_OK;
    }
    return zoe__json_between(at, -ZOE_MAX_SIZE, ZOE_MAX_SIZE, height);
}

static zoe_status read_heights(loader *load, const node *at, void *out) {
    grid samples = {0};
    TRY(read_rows(load, at, "heights", read_height, sizeof(float), &samples));
    zoe_shape_desc *desc = out;
    desc->rows = samples.rows;
    desc->columns = samples.columns;
    desc->heights = samples.items;
    return ZOE_OK;
}

/* To the core, a negative value would mean the body's. */
static zoe_status read_own_friction(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_between(at, 0, 1e6F, out);
}

static zoe_status read_own_restitution(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_between(at, 0, 1, out);
}

static zoe_status read_material(loader *load, const node *at, void *out) {
    static const field fields[] = {
        OPTIONAL(zoe_material, friction, read_own_friction),
        OPTIONAL(zoe_material, restitution, read_own_restitution),
        {0},
    };
    *(zoe_material *)out = (zoe_material){-1, -1};
    return zoe__json_object(load, at, fields, out);
}

static zoe_status read_materials(loader *load, const node *at, void *out) {
    zoe_shape_desc *desc = out;
    const void *materials = NULL;
    TRY(zoe__scene_read_array(load, at, read_material, sizeof(zoe_material), &desc->material_count,
                              &materials));
    desc->materials = materials;
    if (desc->material_count > ZOE_MAX_MATERIALS)
        return REFUSE_AS(ZOE_ERROR_LIMIT, at, "a shape may have at most %u materials, got %u",
                         ZOE_MAX_MATERIALS, desc->material_count);
    node indices;
    bool mesh = desc->type == ZOE_SHAPE_MESH;
    return zoe__json_member(at->parent, mesh ? "triangle_materials" : "cell_materials", &indices);
}

static zoe_status read_material_index(loader *load, const node *at, void *out) {
    uint32_t index = 0;
    TRY(zoe__json_uint32(load, at, &index));
    if (index >= load->material_count)
        return REFUSE(at, "names material %u, but \"materials\" has only %u", index,
                      load->material_count);
    *(uint8_t *)out = (uint8_t)index;
    return ZOE_OK;
}

static zoe_status read_triangle_materials(loader *load, const node *at, void *out) {
    zoe_shape_desc *desc = out;
    const void *indices = NULL;
    uint32_t count = 0;
    load->material_count = desc->material_count;
    TRY(zoe__scene_read_array(load, at, read_material_index, sizeof(uint8_t), &count, &indices));
    if (count != desc->triangle_count)
        return REFUSE(at, "expected %u numbers, one for each triangle, got %u",
                      desc->triangle_count, count);
    desc->material_indices = indices;
    return ZOE_OK;
}

static zoe_status read_cell_materials(loader *load, const node *at, void *out) {
    zoe_shape_desc *desc = out;
    grid cells = {0};
    load->material_count = desc->material_count;
    TRY(read_rows(load, at, "cells", read_material_index, sizeof(uint8_t), &cells));
    if (cells.rows + 1 != desc->rows || cells.columns + 1 != desc->columns)
        return REFUSE(
            at, "expected one row and one column fewer than the %u by %u heights, got %u by %u",
            desc->rows, desc->columns, cells.rows, cells.columns);
    desc->material_indices = cells.items;
    return ZOE_OK;
}

static zoe_status read_scale(loader *load, const node *at, void *out) {
    zoe_vec3 *scale = out;
    if (json_is_array(at->json))
        return zoe__json_tuple(at, 3, zoe__json_positive, scale, sizeof(float));
    if (!json_is_number(at->json))
        return REFUSE_KIND(at, "a number or a list of three");
    TRY(zoe__json_positive(load, at, &scale->x));
    scale->y = scale->z = scale->x;
    return ZOE_OK;
}

/* The core limits one compound, but a few lines can have a large one copied many times. */
static zoe_status count_copied_parts(loader *load, const node *at, const zoe_shape *copied) {
    zoe_shape_desc inner = ZOE_SHAPE_DESC_INIT;
    TRY(relay(at, zoe_shape_describe(copied, &inner)));
    load->nested_parts += inner.part_count;
    if (load->nested_parts > ZOE_MAX_SCENE_NESTED_PARTS)
        return REFUSE_AS(ZOE_ERROR_LIMIT, at,
                         "nested and scaled compounds may add at most %d parts to a scene",
                         ZOE_MAX_SCENE_NESTED_PARTS);
    return ZOE_OK;
}

static zoe_status read_source(loader *load, const node *at, void *out) {
    zoe_shape_desc *desc = out;
    TRY(zoe__scene_read_shape(load, at, (void *)&desc->source));
    return count_copied_parts(load, at, desc->source);
}

static zoe_status read_part(loader *load, const node *at, void *out) {
    static const field fields[] = {
        REQUIRED(zoe_shape_part, shape, zoe__scene_read_shape),
        OPTIONAL(zoe_shape_part, position, zoe__json_vec3),
        OPTIONAL(zoe_shape_part, rotation, zoe__json_quat),
        OPTIONAL(zoe_shape_part, relative_density, zoe__json_float),
        OPTIONAL(zoe_shape_part, friction, read_own_friction),
        OPTIONAL(zoe_shape_part, restitution, read_own_restitution),
        {0},
    };
    zoe_shape_part *part = out;
    *part = (zoe_shape_part)ZOE_SHAPE_PART_INIT;
    TRY(zoe__json_object(load, at, fields, part));
    return count_copied_parts(load, at, part->shape);
}

static zoe_status read_parts(loader *load, const node *at, void *out) {
    zoe_shape_desc *desc = out;
    const void *parts = NULL;
    TRY(zoe__scene_read_array(load, at, read_part, sizeof(zoe_shape_part), &desc->part_count,
                              &parts));
    desc->parts = parts;
    return ZOE_OK;
}

#define SIZE(member) REQUIRED(zoe_shape_desc, member, zoe__json_float)
#define ARRAY(key, read) \
    { key, read, 0, true }
#define POINTS(key, read) \
    { key, read, 0, false }
#define MATERIALS(key, read)                   \
    {"materials", read_materials, 0, false}, { \
        key, read, 0, false                    \
    }
#define KEYS(...) \
    ((const field[]){TAG("type"), OPTIONAL(zoe_shape_desc, scale, read_scale), __VA_ARGS__, {0}})

static const struct {
    const char *name;
    const field *fields;
} shape_types[] = {
    [ZOE_SHAPE_SPHERE] = {"sphere", KEYS(SIZE(radius))},
    [ZOE_SHAPE_CAPSULE] = {"capsule", KEYS(SIZE(radius), SIZE(half_height))},
    [ZOE_SHAPE_BOX] = {"box", KEYS(REQUIRED(zoe_shape_desc, half_extents, zoe__json_vec3))},
    [ZOE_SHAPE_PLANE] = {"plane", KEYS({0})},
    [ZOE_SHAPE_CYLINDER] = {"cylinder", KEYS(SIZE(radius), SIZE(half_height))},
    [ZOE_SHAPE_HULL] = {"hull", KEYS(POINTS("file", read_file), POINTS("points", read_points))},
    [ZOE_SHAPE_COMPOUND] = {"compound", KEYS(ARRAY("parts", read_parts))},
    [ZOE_SHAPE_MESH] = {"mesh", KEYS(POINTS("file", read_file), POINTS("vertices", read_points),
                                     POINTS("triangles", read_triangles),
                                     MATERIALS("triangle_materials", read_triangle_materials))},
    [ZOE_SHAPE_HEIGHTFIELD] = {"heightfield",
                               KEYS(ARRAY("heights", read_heights),
                                    {"spacing", zoe__json_pair, offsetof(zoe_shape_desc, spacing_x),
                                     true},
                                    MATERIALS("cell_materials", read_cell_materials))},
    [ZOE_SHAPE_SCALED] = {"scaled", (const field[]){TAG("type"),
                                                    {"shape", read_source, 0, true},
                                                    REQUIRED(zoe_shape_desc, scale, read_scale),
                                                    {0}}},
};

/* A key that must be there unless a "file" takes its place. */
static zoe_status check_key_or_file(const node *at, const char *key) {
    node found;
    if (!zoe__scene_find_member(at, "file", &found))
        return zoe__json_member(at, key, &found);
    return zoe__scene_find_member(at, key, &found)
               ? REFUSE(at, "give \"file\" or \"%s\", not both", key)
               : ZOE_OK;
}

static zoe_status check_one_source(const node *at, size_t type) {
    if (type == ZOE_SHAPE_HULL)
        return check_key_or_file(at, "points");
    if (type != ZOE_SHAPE_MESH)
        return ZOE_OK;
    TRY(check_key_or_file(at, "vertices"));
    return check_key_or_file(at, "triangles");
}

static zoe_status create_shape(loader *load, const node *at, const zoe_shape_desc *desc,
                               const zoe_shape **shape) {
    zoe_shape **made = zoe__scene_push(&load->shapes, sizeof(zoe_shape *));
    if (!made)
        return REFUSE_MEMORY();
    TRY(relay(at, zoe_shape_create(load->engine, desc, made)));
    *shape = *made;
    return ZOE_OK;
}

static zoe_status make_shape(loader *load, const node *at, const zoe_shape **shape) {
    node tag;
    size_t type = 0;
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    TRY(zoe__json_tag(at, "type", &tag));
    TRY(READ_CHOICE(&tag, "shape type", shape_types, &type));
    desc.type = (uint32_t)type;
    TRY(zoe__json_known_keys(at, shape_types[type].fields));
    TRY(check_one_source(at, type));
    TRY(zoe__json_object(load, at, shape_types[type].fields, &desc));
    /* A scale that was given is positive. The shape that it applies to is made first. */
    if (type != ZOE_SHAPE_SCALED && desc.scale.x > 0) {
        TRY(create_shape(load, at, &desc, &desc.source));
        desc.type = ZOE_SHAPE_SCALED;
    }
    return create_shape(load, at, &desc, shape);
}

struct named_shape {
    node definition;
    const zoe_shape *shape;
    bool started;
};

static zoe_status make_named(loader *load, const node *user, named_shape *named) {
    if (named->shape)
        return ZOE_OK;
    if (named->started)
        return REFUSE(user, "the shape \"%.60s\" contains itself", named->definition.key);
    named->started = true;
    return zoe__scene_read_shape(load, &named->definition, &named->shape);
}

static zoe_status find_named(loader *load, const node *at, const zoe_shape **shape) {
    size_t index = 0;
    TRY(zoe__scene_look_up(&load->shape_names, at, "shape", &index));
    TRY(make_named(load, at, &load->named_shapes[index]));
    *shape = load->named_shapes[index].shape;
    return ZOE_OK;
}

zoe_status zoe__scene_read_shape(loader *load, const node *at, void *out) {
    if (!json_is_string(at->json) && !json_is_object(at->json))
        return REFUSE_KIND(at, "a shape or the name of one");
    if (load->shape_depth == ZOE_MAX_SCENE_DEPTH)
        return REFUSE_AS(ZOE_ERROR_LIMIT, at, "shapes may nest at most %d deep",
                         ZOE_MAX_SCENE_DEPTH);
    load->shape_depth++;
    zoe_status status = (json_is_string(at->json) ? find_named : make_shape)(load, at, out);
    load->shape_depth--;
    return status;
}

zoe_status zoe__scene_read_shapes(loader *load, const node *at, UNUSED void *out) {
    if (!json_is_object(at->json))
        return REFUSE_KIND(at, "an object of named shapes");
    named_shape *all = zoe__scene_borrow(load, json_object_size(at->json), sizeof *all);
    if (!all)
        return REFUSE_MEMORY();
    load->named_shapes = all;

    size_t count = 0;
    const char *name = NULL;
    json_t *definition = NULL;
    json_object_foreach(at->json, name, definition) {
        all[count].definition = (node){.json = definition, .parent = at, .key = name};
        TRY(zoe__scene_add_name(&load->shape_names, name, count++));
    }
    /* Also those that no body uses: a fault in one is still a fault. */
    for (size_t i = 0; i < count; i++)
        TRY(make_named(load, &all[i].definition, &all[i]));
    return ZOE_OK;
}
