/* A stored world is a run of chunks, one for each section of its state, in a fixed order. To store
 * more state, add a row to the table in sections.c with a function for each direction. A section
 * that writes nothing is left out, and one that a file lacks is empty. So files from before it
 * still load, and so do later files that make no use of it. */
#ifndef ZOE_STORE_SECTIONS_H
#define ZOE_STORE_SECTIONS_H

#include "base/sort.h"
#include "store/catalog.h"
#include "store/records.h"

typedef struct saver {
    writer *out;
    const zoe_world *world;
    catalog traits; /* Numbers the distinct traits. */
} saver;

/* Bodies wait here, in id order, until all that they own has been read and checked. */
typedef struct loader {
    zoe_world *world;
    const catalog *shapes;
    bool exact; /* The file has this library's physics revision. */
    uint64_t hash;
    arena scratch;
    const traits **traits; /* One reference to each. */
    uint32_t trait_count;
    body *bodies;
    zoe_body_id *next; /* For each body: the next in its island, or ZOE_NO_ID if it is awake. */
    uint32_t body_count;
} loader;

/* The index of a waiting body, or NO_INDEX. */
static inline uint32_t loaded_index(const loader *load, zoe_body_id id) {
    uint32_t at = zoe__lower_bound(load->bodies, load->body_count, id, 0);
    return at < load->body_count && load->bodies[at].id == id ? at : NO_INDEX;
}

/* The next overlap of a walk over a world's, with the sensor as its major; NULL at the end. */
static inline const tree_leaf *next_overlap(tree_walk *walk) {
    const tree_leaf *leaf = walk_next(walk, NULL);
    while (leaf && !((const overlap *)leaf)->major_is_sensor)
        leaf = walk_next(walk, NULL);
    return leaf;
}

/* Writes the sections and the closing chunk. The shapes must have been written. */
void zoe__put_world(writer *out, const zoe_world *world);

/* Reads them, starting with `next`, which has been taken from `in` already. */
zoe_status zoe__get_world(reader *in, chunk next, const catalog *shapes, bool exact,
                          zoe_world **world);

/* Checks that `last` is the closing chunk, and that nothing follows it. */
zoe_status zoe__check_end(const chunk *last, const reader *in);

/* body_sections.c. A reader refuses a value with ZOE_ERROR_ARGUMENT. */
void zoe__put_traits(saver *save);
zoe_status zoe__get_traits(reader *in, loader *load);
void zoe__put_bodies(saver *save);
zoe_status zoe__get_bodies(reader *in, loader *load);
void zoe__put_caches(saver *save);
zoe_status zoe__get_caches(reader *in, loader *load);

/* joint_section.c. */
void zoe__put_joints(saver *save);
zoe_status zoe__get_joints(reader *in, loader *load);

/* loaded_bodies.c: what must hold between bodies for a tick to be safe, and their way into the
 * world once it does. */
zoe_status zoe__check_islands(loader *load);
zoe_status zoe__check_partners(const loader *load, uint32_t owner);
bool zoe__place_bodies(loader *load);

#endif
