/* Moving a soft body's numbers between its arrays and the lanes of a kernel. */
#ifndef ZOE_TICK_SOFT_ROWS_H
#define ZOE_TICK_SOFT_ROWS_H

#include "base/lanes.h"
#include "tick/soft/group.h"

ALWAYS_INLINE wide row_at(const float_row *rows, size_t row, uint32_t lane) {
    return w_load(&rows[row][lane]);
}

ALWAYS_INLINE wide3 rows_at(const float_row *rows, size_t row, uint32_t lane) {
    return (wide3){row_at(rows, row, lane), row_at(rows, row + 1, lane),
                   row_at(rows, row + 2, lane)};
}

/* The determinant of the first nine. */
ALWAYS_INLINE wide measure_at(const float_row *rows, uint32_t lane) {
    return w3_dot(w3_cross(rows_at(rows, 0, lane), rows_at(rows, 3, lane)), rows_at(rows, 6, lane));
}

ALWAYS_INLINE void set_row(float *row, uint32_t lane, wide value) {
    __builtin_memcpy(row + lane, &value, sizeof value);
}

ALWAYS_INLINE void set_rows(float_row *rows, uint32_t lane, wide3 value) {
    set_row(rows[0], lane, value.x);
    set_row(rows[1], lane, value.y);
    set_row(rows[2], lane, value.z);
}

ALWAYS_INLINE wide4 gather_slots(const quad *from, const uint32_t *slots) {
    const void *records[LANES];
    UNROLL for (uint32_t k = 0; k < LANES; k++) records[k] = &from[slots[k]];
    return w_gather(records, 0);
}

/* The same for the corners of elements. */
ALWAYS_INLINE wide4 gather_corners(const quad *from, const uint32_t *offsets) {
    const void *records[LANES];
    UNROLL for (uint32_t k = 0; k < LANES; k++) records[k] = (const char *)from + offsets[k];
    return w_gather(records, 0);
}

ALWAYS_INLINE wide4 gather_run(const quad *first) {
    const void *records[LANES];
    UNROLL for (uint32_t k = 0; k < LANES; k++) records[k] = &first[k];
    return w_gather(records, 0);
}

/* The reverse of w_gather. */
ALWAYS_INLINE void scatter_to(void *const records[LANES], wide4 values) {
#if LANES == 1
    w_scatter(records[0], 0, values.xyz, values.w);
#else
    const wide4 rows = w_packed(values.xyz, values.w);
    const wide groups[] = {rows.xyz.x, rows.xyz.y, rows.xyz.z, rows.w};
    UNROLL for (uint32_t k = 0; k < 4; k++) {
        const wide g = groups[k];
        store_quad(records[k], 0, __builtin_shufflevector(g, g, 0, 1, 2, 3));
#if LANES >= 8
        store_quad(records[k + 4], 0, __builtin_shufflevector(g, g, 4, 5, 6, 7));
#endif
#if LANES == 16
        store_quad(records[k + 8], 0, __builtin_shufflevector(g, g, 8, 9, 10, 11));
        store_quad(records[k + 12], 0, __builtin_shufflevector(g, g, 12, 13, 14, 15));
#endif
    }
#endif
}

ALWAYS_INLINE void scatter_corners(quad *to, const uint32_t *offsets, uint32_t count,
                                   wide4 values) {
    void *records[LANES];
    quad spare;
    if (__builtin_expect(count >= LANES, 1)) {
        UNROLL for (uint32_t k = 0; k < LANES; k++) records[k] = (char *)to + offsets[k];
    } else {
        UNROLL for (uint32_t k = 0; k < LANES; k++) records[k] =
            k < count ? (char *)to + offsets[k] : (char *)&spare;
    }
    scatter_to(records, values);
}

/* pressure.c */
void WIDE(zoe__inflate)(const group *g, member *m, bool solved);

#endif
