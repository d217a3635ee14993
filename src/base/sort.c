#include "base/sort.h"

#include <string.h>

static void merge_runs(const char *left, const char *middle, const char *end, size_t size,
                       precedes_fn precedes, char *out) {
    const char *right = middle;
    for (; left < middle && right < end; out += size) {
        const char **from = precedes(right, left) ? &right : &left;
        memcpy(out, *from, size);
        *from += size;
    }
    memcpy(out, left, (size_t)(middle - left));
    memcpy(out + (middle - left), right, (size_t)(end - right));
}

void zoe__sort(void *items, void *spare, size_t count, size_t size, precedes_fn precedes) {
    if (count < 2)
        return;
    char *first = items;
    char *middle = first + count / 2 * size;
    zoe__sort(first, spare, count / 2, size, precedes);
    zoe__sort(middle, spare, count - count / 2, size, precedes);
    if (precedes(middle, middle - size)) {
        merge_runs(first, middle, first + count * size, size, precedes, spare);
        memcpy(items, spare, count * size);
    }
}

/* Shell's sort, which for a short array is plain insertion. */
void zoe__sort_indices(uint32_t *items, uint32_t count) {
    uint32_t gap = 1;
    while (gap < count / 9)
        gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (uint32_t i = gap; i < count; i++) {
            uint32_t item = items[i];
            uint32_t at = i;
            for (; at >= gap && items[at - gap] > item; at -= gap)
                items[at] = items[at - gap];
            items[at] = item;
        }
    }
}
