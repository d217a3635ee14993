/* Ids of bodies or of joints, in rising order. */
#ifndef ZOE_TICK_COMMON_ID_LIST_H
#define ZOE_TICK_COMMON_ID_LIST_H

#include <stdbool.h>
#include <stdint.h>

typedef struct id_list {
    const uint64_t *ids;
    uint32_t count;
} id_list;

static inline bool has_id(id_list of, uint64_t id) {
    uint32_t low = 0;
    for (uint32_t high = of.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (of.ids[middle] < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < of.count && of.ids[low] == id;
}

#endif
