/* Taking many small blocks in a parallel pass.
 *
 * Each worker takes the pool's spares in batches, and then carves new blocks out of planks, which
 * spares the allocator and the pool's lock nearly all their calls. The blocks are released and
 * recycled like any that zoe__block_take returns. */
#ifndef ZOE_BASE_CARVER_H
#define ZOE_BASE_CARVER_H

#include "base/engine.h"

typedef struct carvers carvers;

/* For about `count` blocks that hold `bytes` in all. The planks are allocated here, since some
 * allocators give a worker's thread a heap of its own. NULL if the scratch has failed. */
carvers *zoe__carvers_open(zoe_engine *engine, size_t count, size_t bytes);

/* Uninitialised memory with one reference, or NULL. */
void *zoe__carve(carvers *team, uint32_t worker, size_t size);

/* Gives back what is unused. Returns false if any block was refused. */
bool zoe__carvers_close(carvers *team);

#endif
