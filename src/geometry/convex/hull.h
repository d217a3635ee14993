/* A convex polyhedron, laid out for the two things that contacts ask of it: the furthest vertex in
 * a direction, and the face there that looks most that way. */
#ifndef ZOE_GEOMETRY_CONVEX_HULL_H
#define ZOE_GEOMETRY_CONVEX_HULL_H

#include "geometry/shape.h"
#include "geometry/wide.h"

typedef struct vertex_set {
    uint64_t bits[ZOE_MAX_HULL_VERTICES / 64];
} vertex_set;

static inline bool set_holds(const vertex_set *set, uint32_t vertex) {
    return set->bits[vertex / 64] >> vertex % 64 & 1;
}

static inline void set_add(vertex_set *set, uint32_t vertex) {
    ASSERT(vertex < ZOE_MAX_HULL_VERTICES);
    set->bits[vertex / 64] |= UINT64_C(1) << vertex % 64;
}

static inline bool set_covers(const vertex_set *set, const vertex_set *part) {
    _Static_assert(COUNT_OF(set->bits) == 2, "a set is two words");
    return ((part->bits[0] & ~set->bits[0]) | (part->bits[1] & ~set->bits[1])) == 0;
}

static inline bool sets_meet(const vertex_set *a, const vertex_set *b) {
    return ((a->bits[0] & b->bits[0]) | (a->bits[1] & b->bits[1])) != 0;
}

/* Within this cosine, two directions are at right angles but for sag. */
#define SQUARE 0.02F

typedef struct hull_face {
    vec3 normal;
    float offset;          /* No vertex is further than this along the normal. */
    uint16_t first, count; /* In `corners`. */
} hull_face;

/* The planes of four faces. */
typedef struct quad_plane {
    quad3 normal;
    quad offset;
} quad_plane;

typedef struct hull {
    uint32_t vertex_count, face_count;
    bool has_square_corner; /* Some two faces meet at right angles. */
    vec3 middle;            /* Some point well inside. */
    const vec3 *vertices;
    const quad3 *groups; /* The vertices in fours, padded with the first. */
    const hull_face *faces;
    const quad_plane *planes;  /* The faces in fours, padded with the first. */
    const vertex_set *members; /* Of each face. */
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

/* The vertices that a small tilt would make the furthest: those that fall away from `furthest` by
 * under LEVEL_SLOPE. `direction` is unit. */
#define LEVEL_SLOPE 0.03F
ALWAYS_INLINE vertex_set hull_level_with(const hull *solid, uint32_t furthest, vec3 direction) {
    vec3 top = solid->vertices[furthest];
    vertex_set level = {{0}};
    UNROLL for (uint32_t word = 0; word < COUNT_OF(level.bits); word++) {
        if (64 * word >= solid->vertex_count)
            break;
        uint32_t count = min_u(solid->vertex_count - 64 * word, 64);
        uint64_t bits = 0;
        for (uint32_t i = (count + 3) / 4; i-- > 0;) {
            const quad3 *four = &solid->groups[16 * word + i];
            quad3 to = {four->x - top.x, four->y - top.y, four->z - top.z};
            quad fall = quad3_dot(&to, direction);
            quad square = to.x * to.x + to.y * to.y + to.z * to.z;
            bits = bits << 4 | quad_bits(fall * fall <= square * (LEVEL_SLOPE * LEVEL_SLOPE));
        }
        level.bits[word] = bits & UINT64_MAX >> (64 - count);
    }
    return level;
}

#endif
