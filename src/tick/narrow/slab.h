/* Room for contacts, which workers claim without knowing how much they will need. */
#ifndef ZOE_TICK_NARROW_SLAB_H
#define ZOE_TICK_NARROW_SLAB_H

#include "base/sort.h"

/* A part of a source's array. */
typedef struct slab_region {
    _Alignas(CACHE_LINE) atomic_uint next;
    uint32_t end;
} slab_region;

/* An array of the new world, which workers fill a slab at a time, so its layout depends on timing.
 * Nothing reads it except through a body's own range. Each worker starts in a region of its own,
 * so that it writes the memory that it wrote before, and contends for no counter. */
typedef struct slab_source {
    slab_region *regions; /* One for each worker, and then the rest of the array. */
    uint32_t workers;
    uint32_t room, slab_size;
    atomic_bool overflowed;
    char *items;
    size_t item_size;
    char *links; /* A scratch record for each item, which moves with it. */
    size_t link_size;
} slab_source;

typedef struct slab {
    slab_source *source;
    uint32_t worker;
    uint32_t first; /* Of the present body's range. */
    uint32_t next, end;
    uint64_t refused; /* Items for which there was no room. */
} slab;

/* The room to ask for when `expected` items are to be written by `workers`. */
uint64_t zoe__slab_room(uint64_t expected, uint32_t workers);

/* Readies a source whose `regions`, `workers` and `room` are set. */
void zoe__open_slabs(slab_source *source, uint32_t expected);

/* Moves the present body's range to a new slab. False if the array is full. */
bool zoe__next_slab(slab *s);

/* The index of one more item, or NO_INDEX. */
static inline uint32_t slab_add(slab *s) {
    return s->next < s->end || zoe__next_slab(s) ? s->next++ : NO_INDEX;
}

#endif
