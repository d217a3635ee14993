/* Shapes in files. Each is stored once, before its first use, and named elsewhere by its hash.
 *
 * A catalog is a persistent tree keyed by hash, so a recorder takes back a step that failed by
 * going back to the root that it had, and no choice of hashes can make a look-up slow. */
#ifndef ZOE_STORE_CATALOG_H
#define ZOE_STORE_CATALOG_H

#include "base/arena.h"
#include "store/chunks.h"
#include "world/world.h"

typedef struct catalog {
    pool *pool;
    const tree_node *root; /* Of entries. Its owner releases it. */
    uint32_t count;
} catalog;

typedef struct catalog_entry {
    tree_leaf leaf;   /* Its minor is the hash. */
    zoe_shape *shape; /* Retained, or NULL. */
    uint32_t index;   /* How many were added before it. */
} catalog_entry;

static inline const catalog_entry *catalog_find(const catalog *known, uint64_t hash) {
    return (const catalog_entry *)zoe__tree_find(known->root, KEY_MINOR, 0, hash);
}

/* Does nothing if the hash is there. False if memory ran out. */
bool zoe__catalog_add(catalog *known, uint64_t hash, const zoe_shape *shape);

/* The shape that a file names, or ZOE_ERROR_NOT_FOUND. */
zoe_status zoe__catalog_need(const catalog *known, uint64_t hash, const zoe_shape **shape);

typedef struct shape_writer {
    writer *out;
    catalog known;       /* What the reader will have. Its entries hold no shapes. */
    uint32_t omit_count; /* The first so many of those are not in the file. */
    bool omit_all;
    catalog omitted; /* The shapes that were wanted and left out. */
    catalog held;    /* What the reader has from the base of a delta. */
    bool bare;       /* For a packet: a shape has only a mark and a size, in place of a chunk. */
} shape_writer;

enum {
    BARE_SHAPE_MARK = 1
};

/* A writer that leaves out what a checked descriptor says. */
shape_writer zoe__begin_shapes(writer *out, const zoe_save_desc *desc);
void zoe__release_shapes(const shape_writer *shapes);

/* Each writes a chunk for every shape that is not known yet, parts and sources first. */
void zoe__put_shape(shape_writer *shapes, const zoe_shape *shape);
void zoe__put_world_shapes(shape_writer *shapes, const zoe_world *world);

/* A copy, since a file's bytes are not aligned. NULL if there are none, or on a failure. */
const void *zoe__get_array(reader *in, arena *scratch, uint64_t count, size_t size);

/* Makes the shape of a SHAP chunk, unless it is known. `exact`: it must have the stored hash. */
zoe_status zoe__get_shape(zoe_engine *engine, chunk *stored, bool exact, catalog *known);

#endif
