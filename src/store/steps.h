/* One step of a replay. An edit is stored as the records that its row lists, so a new kind needs
 * nothing here. It is read back through the same checks as a caller's. */
#ifndef ZOE_STORE_STEPS_H
#define ZOE_STORE_STEPS_H

#include "store/catalog.h"
#include "world/edit_kinds.h"

/* What a step led to. It starts the step's chunk, as it does a world's first. */
typedef struct outcome {
    uint64_t tick, hash;
} outcome;

static inline outcome outcome_of(const zoe_world *world) {
    return (outcome){world->tick, zoe_world_hash(world)};
}

static inline outcome get_outcome(reader *in) {
    uint64_t tick = get_u64(in);
    return (outcome){tick, get_u64(in)};
}

/* Writes the new shapes of `edits`, which may be NULL, and then the step. */
void zoe__put_step(shape_writer *shapes, outcome after, const zoe_edits *edits);

/* The row of a stored kind, or ZOE_ERROR_VERSION. */
zoe_status zoe__need_edit_kind(uint32_t number, const edit_class **kind);

/* Fills `edits` from the rest of a step's chunk. */
zoe_status zoe__get_edits(reader *in, const catalog *shapes, zoe_edits *edits);

#endif
