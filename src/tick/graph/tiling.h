/* Dealing islands into tiles: the first step of planning the solver. */
#ifndef ZOE_TICK_GRAPH_TILING_H
#define ZOE_TICK_GRAPH_TILING_H

#include "tick/graph/islands.h"

/* Which tile each constrained body is solved in. The open tiles, which come first, are slices of
 * large islands; each of the others holds whole islands of one level of effort. */
typedef struct tiling {
    groups members;
    uint32_t count, open_count;
} tiling;

/* Sets each body's key to its tile, or to NO_INDEX if nothing constrains it. False if memory ran
 * out. */
bool zoe__tile_islands(const workspace *work, const island_set *islands, uint32_t *keys,
                       tiling *tiles);

#endif
