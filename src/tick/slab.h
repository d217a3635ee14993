/* Room for contacts and touches, which workers claim without knowing how much they will need. */
#ifndef ZOE_TICK_SLAB_H
#define ZOE_TICK_SLAB_H

#include "base/sort.h"

/* An array of the new world, which workers fill a slab at a time, so its layout depends on timing.
 * Nothing reads it except through a body's own range. */
typedef struct slab_source {
    _Alignas(CACHE_LINE) atomic_uint claimed; /* Past `room` if the array was too small. */
    uint32_t room;
    char *items;
    size_t item_size;
    char *links; /* A scratch record for each item, which moves with it. */
    size_t link_size;
} slab_source;

typedef struct slab {
    slab_source *source;
    uint32_t first; /* Of the present body's range. */
    uint32_t next, end;
} slab;

enum {
    SLAB_ITEMS = 32
};

/* Moves the present body's range to a new slab. False if the array is full. */
bool zoe__next_slab(slab *s);

/* The index of one more item, or NO_INDEX. */
static inline uint32_t slab_add(slab *s) {
    return s->next < s->end || zoe__next_slab(s) ? s->next++ : NO_INDEX;
}

#endif
