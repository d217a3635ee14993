/* The page calls the library's public functions itself. The glue stands in for those that take or
 * fill a struct, so that JavaScript passes plain numbers and knows no layouts. */
#ifndef GLUE_H
#define GLUE_H

#include <string.h>
#include <zoetrope/zoetrope.h>

#define XYZ(v) (v).x, (v).y, (v).z
#define XYZW(q) XYZ(q), (q).w
/* A double cannot hold a whole id. */
#define HALVES(id) (uint32_t)(id), (uint32_t)((id) >> 32)

/* Writes numbers at `out`, and moves it past them. */
#define PUT(out, ...)                             \
    do {                                          \
        const double numbers_[] = {__VA_ARGS__};  \
        memcpy(out, numbers_, sizeof numbers_);   \
        (out) += sizeof numbers_ / sizeof *(out); \
    } while (0)

static inline zoe_position position_at(const double *numbers) {
    return (zoe_position){numbers[0], numbers[1], numbers[2]};
}

static inline zoe_vec3 vec3_at(const double *numbers) {
    return (zoe_vec3){(float)numbers[0], (float)numbers[1], (float)numbers[2]};
}

#endif
