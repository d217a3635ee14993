/* A convex polyhedron, laid out for the two things that contacts ask of it: the furthest vertex in
 * a direction, and the face there that looks most that way. */
#ifndef ZOE_GEOMETRY_CONVEX_HULL_H
#define ZOE_GEOMETRY_CONVEX_HULL_H

#include "geometry/shape.h"
#include "geometry/wide.h"

typedef struct hull_face {
    vec3 normal;
    float offset;          /* No vertex is further than this along the normal. */
    uint16_t first, count; /* In `corners`. */
} hull_face;

typedef struct hull {
    uint32_t vertex_count, face_count;
    vec3 middle; /* Some point well inside. */
    const vec3 *vertices;
    const quad3 *groups; /* The vertices in fours, padded with the first. */
    const hull_face *faces;
    const uint8_t *corners;    /* Each face's vertices, counter-clockwise from outside. */
    const uint16_t *fan_first; /* Vertex i is on faces fans[fan_first[i] .. fan_first[i + 1]). */
    const uint8_t *fans;
} hull;

/* Group numbers only rise, so a maximum keeps that of each lane's best without a branch. */
ALWAYS_INLINE uint32_t hull_furthest(const hull *solid, vec3 direction) {
    quad best = quad3_dot(&solid->groups[0], direction);
    quad number = {0, 1, 2, 3};
    quad found = number;
    for (uint32_t i = 1; 4 * i < solid->vertex_count; i++) {
        quad height = quad3_dot(&solid->groups[i], direction);
        number += 4;
        found = quad_max(found, (quad)((height > best) & (quad_mask)number));
        best = quad_max(best, height);
    }
    uint32_t vertex = (uint32_t)quad_peak((quad)((best == quad_peak(best)) & (quad_mask)found))[0];
    return vertex < solid->vertex_count ? vertex : 0;
}

#endif
