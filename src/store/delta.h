/* A delta: a packet that makes a world from a base that the reader has.
 *
 * It lists the bodies and joints that differ, each as a patch on the base's. It also lists the rest
 * of any sleeping island that those touch. So the reader can check whole rings, as it does a
 * snapshot's, and never has to follow one through the base. Nothing in it depends on what the two
 * worlds share in memory, or on the base's events, which its hash does not vouch for. */
#ifndef ZOE_STORE_DELTA_H
#define ZOE_STORE_DELTA_H

#include "base/error.h"
#include "base/list.h"
#include "store/packets.h"
#include "store/sections.h"
#include "world/changes.h"

void zoe__put_delta(writer *out, const zoe_world *world, const zoe_save_desc *desc);
/* `base` may be NULL, which is an error that says what was wanted. */
zoe_status zoe__get_delta(zoe_engine *engine, reader in, const zoe_world *base, catalog *known,
                          zoe_world **world, file_header *header);

/* Sides are those of changes.h: 0 is the base. */
typedef struct delta_writer {
    packet_writer packet;
    const zoe_world *base, *world;
    arena scratch;
    list bodies;  /* Of body_sides, by id. */
    list joints;  /* Of joint_sides, by id. */
    list lenders; /* Of the ids of bodies whose shapes the reader is to take from the base. */
} delta_writer;

typedef struct listed_body {
    zoe_body_id id;
    const body *old;            /* In the base, or NULL... */
    const resting_body *record; /* ...and the same if it rests there. */
    uint32_t index;             /* In the loader, or NO_INDEX if it is gone. */
} listed_body;

/* The loader's world starts with all of the base's trees. Its waiting bodies are those listed, and
 * the base's other awake ones. */
typedef struct delta_reader {
    packet packet;
    const zoe_world *base;
    loader load;
    listed_body *listed;
    uint32_t listed_count;
} delta_reader;

static inline bool has_new_traits(const body_sides *of) {
    return of->bodies[1] &&
           (!of->bodies[0] || of->bodies[0]->traits->hash != of->bodies[1]->traits->hash);
}

/* Lists go in rising order of id. `*least` is the first id that may come next. */
static inline void put_next_id(bit_writer *bits, uint64_t id, uint64_t *least) {
    put_id(bits, id, *least);
    *least = id + 1;
}

static inline zoe_status get_next_id(bit_reader *bits, uint64_t *id, uint64_t *least) {
    *id = get_id(bits, *least);
    if (*id < *least || *id >= ZOE_LIMIT_ID)
        return FAIL(ZOE_ERROR_ARGUMENT, "an id is reserved or out of order");
    *least = *id + 1;
    return ZOE_OK;
}

/* delta_changes.c: fills `bodies` and `joints`. */
void zoe__list_changes(delta_writer *to);

/* The parts. A reader refuses a value with ZOE_ERROR_ARGUMENT. */

/* delta_shapes.c. The first writes the shapes that the base is not found to have, and fills
 * `lenders`. The last adds the shapes of both kinds to `known`. */
void zoe__put_delta_shapes(delta_writer *to);
void zoe__put_lenders(delta_writer *to);
zoe_status zoe__get_delta_shapes(zoe_engine *engine, delta_reader *from, catalog *known);

/* delta_bodies.c */
void zoe__put_delta_bodies(delta_writer *to);
zoe_status zoe__get_delta_bodies(delta_reader *from);

/* delta_contacts.c */
void zoe__put_delta_contacts(delta_writer *to);
zoe_status zoe__get_delta_contacts(delta_reader *from);

/* delta_links.c: what joins bodies, and must go when they do. */
void zoe__put_delta_overlaps(delta_writer *to);
zoe_status zoe__get_delta_overlaps(delta_reader *from);
void zoe__put_delta_joints(delta_writer *to);
zoe_status zoe__get_delta_joints(delta_reader *from);

/* vehicle_records.c. The last refuses a vehicle of the base whose body has gone. */
void zoe__put_delta_vehicles(delta_writer *to);
zoe_status zoe__get_delta_vehicles(delta_reader *from);
zoe_status zoe__check_old_vehicles(const delta_reader *from);

#endif
