#include "scene/weld.h"

#include <stdlib.h>
#include <string.h>

typedef struct numbered_point {
    uint32_t bits[3];
    uint32_t number;
} numbered_point;

static int compare_points(const void *a, const void *b) {
    const numbered_point *first = a;
    const numbered_point *second = b;
    int order = memcmp(first->bits, second->bits, sizeof first->bits);
    return order ? order : (first->number > second->number) - (first->number < second->number);
}

zoe_status zoe__scene_weld(zoe_vec3 *points, uint32_t count, uint32_t *numbers, uint32_t *kept) {
    numbered_point *sorted = calloc(count, sizeof *sorted);
    if (!sorted)
        return REFUSE_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        memcpy(sorted[i].bits, &points[i], sizeof sorted[i].bits);
        sorted[i].number = i;
    }
    qsort(sorted, count, sizeof *sorted, compare_points);
    for (uint32_t i = 0, first = 0; i < count; i++) {
        if (memcmp(sorted[i].bits, sorted[first].bits, sizeof sorted[i].bits) != 0)
            first = i;
        numbers[sorted[i].number] = sorted[first].number;
    }
    free(sorted);

    *kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool first = numbers[i] == i;
        numbers[i] = first ? *kept : numbers[numbers[i]];
        if (first)
            points[(*kept)++] = points[i];
    }
    return ZOE_OK;
}
