/* What the kinds of shape draw themselves with. */
#ifndef ZOE_GEOMETRY_TRIANGULATE_H
#define ZOE_GEOMETRY_TRIANGULATE_H

#include "geometry/shape.h"

enum {
    QUARTER_TURN_STEPS = 6
};

/* Takes triangles in the frame that `position`, `rotation` and `scale` give, and counts those it
 * has no room for. Either array may be NULL. */
typedef struct canvas {
    vec3 *corners;
    uint32_t *parts;
    size_t capacity, count;
    vec3 position;
    quat rotation;
    vec3 scale;
    uint32_t part; /* That is being drawn. */
} canvas;

void zoe__draw_triangle(canvas *out, vec3 a, vec3 b, vec3 c);
/* The face of a box about the origin that looks along `normal`. */
void zoe__draw_box_face(canvas *out, vec3 half, vec3 normal);
/* A line turned about y. Each end has its distance from the axis as its x. */
void zoe__draw_band(canvas *out, vec3 low, vec3 high);
/* The sine of so many steps, of which QUARTER_TURN_STEPS make a right angle. */
float zoe__step_sine(uint32_t step);

#endif
