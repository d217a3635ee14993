/* A convex polyhedron, laid out for the two things that contacts ask of it: the furthest vertex in
 * a direction, and the face there that looks most that way. */
#ifndef ZOE_GEOMETRY_HULL_H
#define ZOE_GEOMETRY_HULL_H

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

/* The vertex's number rides in the low bits of its height, so one maximum finds both. That blurs
 * heights by a part in 2^17, far below any tolerance of a contact. */
ALWAYS_INLINE uint32_t hull_furthest(const hull *solid, vec3 direction) {
    const int32_t number_bits = ZOE_MAX_HULL_VERTICES / 4 - 1;
    quad best = quad_all(-FLT_MAX);
    quad_mask number = {0, 0, 0, 0};
    for (uint32_t i = 0; 4 * i < solid->vertex_count; i++) {
        quad_mask height = (quad_mask)quad3_dot(&solid->groups[i], direction);
        best = quad_max(best, (quad)((height & ~number_bits) | number));
        number += 1;
    }
    uint32_t lane = (uint32_t)__builtin_ctz(quad_bits(best == quad_peak(best)) | 8);
    uint32_t found = 4 * (uint32_t)(((quad_mask)best)[lane] & number_bits) + lane;
    return found < solid->vertex_count ? found : 0;
}

#endif
