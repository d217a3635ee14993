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

/* A waiting body, or one that rests in the world already, as those of a delta's base do; or NULL.
 */
static inline const body *loaded_body(const loader *load, zoe_body_id id) {
    uint32_t at = loaded_index(load, id);
    return at != NO_INDEX ? &load->bodies[at] : zoe__world_find(load->world, id, NULL);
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

/* loader.c: the steps that the readers of snapshots and of deltas share. Like those readers, each
 * refuses a value with ZOE_ERROR_ARGUMENT. */

/* `base` may be NULL. The loader's world is NULL if memory ran out. */
loader zoe__begin_loading(const zoe_world *base, const catalog *shapes, bool exact);
/* Completes the world if `status` is ZOE_OK, and releases the loader either way. */
zoe_status zoe__end_loading(loader *load, zoe_status status, zoe_world **world);
zoe_status zoe__load_outcome(loader *load, uint64_t tick, uint64_t hash);
/* Adds to `traits`, which must have room. */
zoe_status zoe__load_traits(loader *load, const body_props *props, const zoe_shape *shape);
zoe_status zoe__load_overlap(loader *load, zoe_body_id sensor, zoe_body_id other);
/* Gives the world so many events, all zeros. */
zoe_status zoe__take_events(loader *load, uint32_t count, zoe_event **events);
/* Puts a thing's name before the message of a refused value. */
zoe_status zoe__blame(const char *thing, uint64_t id, zoe_status status);

/* body_sections.c. */
void zoe__put_traits(saver *save);
zoe_status zoe__get_traits(reader *in, loader *load);
void zoe__put_bodies(saver *save);
zoe_status zoe__get_bodies(reader *in, loader *load);
void zoe__put_caches(saver *save);
zoe_status zoe__get_caches(reader *in, loader *load);

/* joint_section.c. */
void zoe__put_joints(saver *save);
zoe_status zoe__get_joints(reader *in, loader *load);
/* Gives the world an empty array with room for `most` awake joints, and labels the islands. */
zoe_status zoe__begin_joints(loader *load, uint64_t most, const uint32_t **islands);
zoe_status zoe__check_ends(const loader *load, const uint32_t *islands, const joint_spec *spec,
                           bool asleep);
/* Checks a joint and adds it, in order of id. If the world has its record, that is kept. */
zoe_status zoe__load_joint(loader *load, const uint32_t *islands, zoe_joint_id id,
                           whole_joint *whole, const joint_state *state, bool asleep);

/* vehicle_records.c. */
void zoe__put_vehicles(saver *save);
zoe_status zoe__get_vehicles(reader *in, loader *load);

/* loaded_bodies.c: what must hold between bodies for a tick to be safe, and their way into the
 * world once it does. */
zoe_status zoe__check_motion(const loader *load, uint32_t index);
zoe_status zoe__check_islands(loader *load);
zoe_status zoe__check_partners(const loader *load, uint32_t owner);
bool zoe__place_bodies(loader *load);

#endif
