#include "store/catalog.h"

#include "base/engine.h"
#include "base/error.h"
#include "geometry/materials.h"
#include "store/records.h"
#include "store/soft_shapes.h"

#include <inttypes.h>

static void release_entry(const tree_leaf *leaf) {
    zoe_shape_release(((const catalog_entry *)leaf)->shape);
}

bool zoe__catalog_add(catalog *known, uint64_t hash, const zoe_shape *shape) {
    if (catalog_find(known, hash))
        return true;
    catalog_entry *entry = zoe__block_take(known->pool, sizeof *entry);
    if (!entry)
        return false;
    *entry = (catalog_entry){{.node.bit = LEAF_BIT, .minor = hash, .release_parts = release_entry},
                             zoe_shape_retain(shape),
                             known->count};
    bool added = zoe__tree_insert(known->pool, &known->root, KEY_MINOR, &entry->leaf);
    zoe__tree_release(&entry->leaf.node);
    known->count += added;
    return added;
}

zoe_status zoe__catalog_need(const catalog *known, uint64_t hash, const zoe_shape **shape) {
    const catalog_entry *entry = catalog_find(known, hash);
    if (!entry)
        return FAIL(ZOE_ERROR_NOT_FOUND,
                    "shape %016" PRIx64 " was left out and has not been supplied", hash);
    *shape = entry->shape;
    return ZOE_OK;
}

shape_writer zoe__begin_shapes(writer *out, const zoe_save_desc *desc) {
    shape_writer shapes = {.out = out,
                           .known = {.pool = out->pool},
                           .omit_all = desc->omit_all,
                           .omitted = {.pool = out->pool},
                           .held = {.pool = out->pool}};
    for (uint32_t i = 0; i < desc->omit_count; i++)
        out->failed |= !zoe__catalog_add(&shapes.known, desc->omit[i], NULL);
    shapes.omit_count = shapes.known.count;
    return shapes;
}

void zoe__release_shapes(const shape_writer *shapes) {
    zoe__tree_release(shapes->known.root);
    zoe__tree_release(shapes->omitted.root);
    zoe__tree_release(shapes->held.root);
}

static size_t begin_bare(writer *out) {
    put_u8(out, BARE_SHAPE_MARK);
    put_u32(out, 0);
    return out->size;
}

/* The limits of shapes keep the size far below 4 GB. */
static void end_bare(writer *out, size_t start) {
    const uint32_t size = (uint32_t)(out->size - start);
    if (!out->failed)
        memcpy((char *)out->data + start - sizeof size, &size, sizeof size);
}

static void put_rigid_shape(writer *out, const zoe_shape *shape) {
    const zoe_shape_desc *desc = &shape->desc;
    zoe__put_record(out, &zoe__shape_layout, desc);
    put_bytes(out, desc->points, desc->point_count * sizeof(vec3));
    put_bytes(out, desc->triangles, 3 * sizeof(uint32_t) * desc->triangle_count);
    put_bytes(out, desc->heights, sizeof(float) * desc->columns * desc->rows);
    put_bytes(out, desc->materials, desc->material_count * sizeof(zoe_material));
    put_bytes(out, desc->material_indices, (size_t)material_index_count(desc));
    if (desc->source)
        put_u64(out, desc->source->hash);
    for (uint32_t i = 0; i < desc->part_count; i++) {
        put_u64(out, desc->parts[i].shape->hash);
        zoe__put_record(out, &zoe__part_layout, &desc->parts[i]);
    }
}

void zoe__put_shape(shape_writer *shapes, const zoe_shape *shape) {
    writer *out = shapes->out;
    if (catalog_find(&shapes->held, shape->hash))
        return;
    const catalog_entry *entry = catalog_find(&shapes->known, shape->hash);
    /* A pose is state, which the reader cannot have. */
    const bool omitted = shapes->omit_all && !is_pose(shape);
    if (omitted || (entry && entry->index < shapes->omit_count))
        out->failed |= !zoe__catalog_add(&shapes->omitted, shape->hash, NULL);
    if (omitted || entry)
        return;
    const zoe_shape_desc *desc = &shape->desc;
    for (uint32_t i = 0; i < desc->part_count; i++)
        zoe__put_shape(shapes, desc->parts[i].shape);
    if (desc->source)
        zoe__put_shape(shapes, desc->source);
    size_t start = shapes->bare ? begin_bare(out) : zoe__begin_chunk(out, "SHAP");
    put_u64(out, shape->hash);
    (is_soft(shape) ? zoe__put_soft_shape : put_rigid_shape)(out, shape);
    (shapes->bare ? end_bare : zoe__end_chunk)(out, start);
    out->failed |= !zoe__catalog_add(&shapes->known, shape->hash, NULL);
}

void zoe__put_world_shapes(shape_writer *shapes, const zoe_world *world) {
    body_walk walk;
    zoe__body_walk_start(&walk, world);
    for (const body *b; !shapes->out->failed && (b = zoe__body_walk_next(&walk, NULL));)
        zoe__put_shape(shapes, b->traits->shape);
}

const void *zoe__get_array(reader *in, arena *scratch, uint64_t count, size_t size) {
    if (count == 0 || !can_hold(in, count, size))
        return NULL;
    void *copy = zoe__arena_take(scratch, (size_t)count, size);
    if (copy)
        get_bytes(in, copy, (size_t)count * size);
    return copy;
}

/* Any other source would be copied, and so let a short file unfold into any amount of memory. */
static zoe_status get_source(reader *in, const catalog *known, zoe_shape_desc *desc) {
    if (!can_hold(in, 1, sizeof(uint64_t)))
        return ZOE_ERROR_FORMAT;
    TRY(zoe__catalog_need(known, get_u64(in), &desc->source));
    uint32_t type = desc->source->desc.type;
    if (type != ZOE_SHAPE_MESH && type != ZOE_SHAPE_HEIGHTFIELD)
        return FAIL(ZOE_ERROR_ARGUMENT, "source must be a mesh or a height field");
    return ZOE_OK;
}

static zoe_status get_desc(reader *in, const catalog *known, arena *scratch, zoe_shape_desc *desc) {
    desc->points = zoe__get_array(in, scratch, desc->point_count, sizeof(vec3));
    desc->triangles = zoe__get_array(in, scratch, desc->triangle_count, 3 * sizeof(uint32_t));
    desc->heights =
        zoe__get_array(in, scratch, (uint64_t)desc->columns * desc->rows, sizeof(float));
    desc->materials = zoe__get_array(in, scratch, desc->material_count, sizeof(zoe_material));
    desc->material_indices =
        zoe__get_array(in, scratch, material_index_count(desc), sizeof(uint8_t));
    if (scratch->failed)
        return FAIL_MEMORY();
    if (desc->type == ZOE_SHAPE_SCALED)
        TRY(get_source(in, known, desc));
    if (!can_hold(in, desc->part_count, zoe__part_layout.first_size))
        return ZOE_ERROR_FORMAT;
    if (desc->part_count == 0)
        return ZOE_OK;
    zoe_shape_part *parts = ARENA_TAKE(scratch, zoe_shape_part, desc->part_count);
    if (!parts)
        return FAIL_MEMORY();
    desc->parts = parts;
    for (uint32_t i = 0; i < desc->part_count; i++) {
        TRY(zoe__catalog_need(known, get_u64(in), &parts[i].shape));
        /* Nesting would let a short file unfold into any amount of memory. */
        if (is_compound(parts[i].shape))
            return FAIL(ZOE_ERROR_ARGUMENT, "part %u is a compound itself", i);
        TRY(zoe__get_record(in, &zoe__part_layout, &parts[i]));
    }
    return ZOE_OK;
}

static zoe_status make_stored(zoe_engine *engine, reader *in, const catalog *known, arena *scratch,
                              zoe_shape **shape) {
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    TRY(zoe__get_record(in, &zoe__shape_layout, &desc));
    if (desc.type == ZOE_SHAPE_SOFT)
        return zoe__get_soft_shape(in, scratch, shape);
    if (desc.type == SHAPE_POSE)
        return zoe__get_pose(in, known, shape);
    TRY(get_desc(in, known, scratch, &desc));
    return zoe_shape_create(engine, &desc, shape);
}

zoe_status zoe__get_shape(zoe_engine *engine, chunk *stored, bool exact, catalog *known) {
    uint64_t hash = get_u64(&stored->body);
    if (catalog_find(known, hash))
        return ZOE_OK;
    arena scratch = {.pool = engine->pool};
    zoe_shape *shape = NULL;
    zoe_status status = make_stored(engine, &stored->body, known, &scratch, &shape);
    if (status == ZOE_OK && exact && !sums_agree(hash, shape->hash))
        status = FAIL(ZOE_ERROR_ARGUMENT, "shape %016" PRIx64 " does not have that hash", hash);
    if (status == ZOE_OK && !zoe__catalog_add(known, hash, shape))
        status = FAIL_MEMORY();
    zoe_shape_release(shape);
    zoe__arena_free(&scratch);
    return zoe__judge_chunk(stored, status);
}
