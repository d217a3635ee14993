/* The hot loops. Each has one source, under kernels/, compiled once for each width. */
#ifndef ZOE_TICK_KERNELS_H
#define ZOE_TICK_KERNELS_H

#include "tick/solver.h"

/* `number` counts the substeps, or the settling passes, from 0. */
typedef void (*tile_pass)(const stage *s, const tile *of, uint32_t number);

typedef struct kernels {
    uint32_t lanes;
    size_t (*batch_bytes)(row_kind kind);
    size_t (*turn_bytes)(void); /* For a batch of bodies, in a tile that has jointed ones. */
    zoe_job_fn scan_pairs;      /* Over the entries of a pair_grid. */
    tile_pass prepare;          /* Sets up the rows, and emits the impulses carried over. */
    tile_pass predict;          /* From those impulses, without moving. */
    tile_pass collide;
    tile_pass advance; /* The four per-body passes. */
    tile_pass settle;
    tile_pass merge_settled;
    tile_pass store; /* Impulses, into the new world; `number` is the settling passes run. */
} kernels;

extern const kernels zoe__kernels_1, zoe__kernels_4, zoe__kernels_8, zoe__kernels_16;

#endif
