/* All that follows from a soft shape's description, in the form that the solver wants.
 *
 * The solver keeps vertices in slots, ordered by place, and a region is a run of slots. Elements
 * within one region are coloured so that no two of a colour share a vertex, and so are the seams
 * between regions. That order is part of the shape, so no width or thread count can change it. */
#ifndef ZOE_GEOMETRY_SOFT_FABRIC_H
#define ZOE_GEOMETRY_SOFT_FABRIC_H

#include "base/list.h"
#include "geometry/make/build.h"
#include "geometry/tree/bvh.h"

#include <zoetrope/soft.h>

enum {
    SOFT_BLOCK = 16, /* Elements or slots that lie side by side: the widest kernel's lanes. */
    REGION_SLOTS = 1024,
    ELEMENT_SETS = 2,
    FABRIC_ARRAYS = 16
};

typedef enum element_kind {
    ELEMENT_EDGE,        /* Its length. */
    ELEMENT_MEMBRANE,    /* The three numbers of the inverse of its rest edges, and its area. */
    ELEMENT_HINGE,       /* Its stiffness for 1 N m, and the cosine and sine of its angle. */
    ELEMENT_TETRAHEDRON, /* The rows of the inverse of its rest edges, and its volume. */
    ELEMENT_KINDS
} element_kind;

static inline uint32_t corners_of(element_kind kind) {
    return kind == ELEMENT_EDGE ? 2 : kind == ELEMENT_MEMBRANE ? 3 : 4;
}

static inline uint32_t values_of(element_kind kind) {
    static const uint8_t counts[] = {1, 4, 3, 10};
    return counts[kind];
}

typedef uint32_t slot_row[SOFT_BLOCK];
typedef float float_row[SOFT_BLOCK];

/* Blocks of one colour each. A lane past a block's count repeats its first. */
typedef struct element_set {
    element_kind kind;
    uint32_t block_count;
    uint32_t seam_colours;
    const uint32_t
        *starts; /* The first block of each region, of each colour of seams, and the end. */
    const uint8_t *counts;
    /* For each block, a row for each corner: its slot, times the size of a quad. */
    const slot_row *corners;
    const float_row *values; /* The same for each value. */
} element_set;

/* A triangle of the surface. Each vertex and edge is owned by one, so that it is tested once. Edge
 * k runs from corner k to the next. */
typedef struct facet {
    uint32_t slots[3];
    uint8_t own_corners, own_edges;
    uint8_t rims; /* Of its own edges, those that are a border or a crease. */
} facet;

/* A pool block, which holds a reference to each of `arrays`. */
typedef struct fabric {
    zoe_soft_desc desc;
    const uint32_t *surface; /* Three vertices for each facet. A closed one faces outward. */
    uint32_t facet_count, node_count, region_count;
    const bvh *tree;     /* Over the surface at rest. */
    const facet *facets; /* In the order of the tree's items. */
    const float *shares; /* Of the mass, by vertex. */
    const uint32_t *vertex_in, *slot_of;
    element_set sets[ELEMENT_SETS];
    uint32_t set_count;
    float area, volume; /* A cloth's volume is that of its thickness. */
    float enclosed;     /* By a closed surface. */
    float spacing;      /* The mean length of the surface's edges. */
    /* For 1 kg, the mean over the elements of stiffness over mass: the square of a frequency. */
    float stiffness;
    bool closed, connected;
    const void *arrays[FABRIC_ARRAYS];
    uint32_t array_count;
} fabric;

/* Rounded up to whole blocks. */
static inline uint32_t slot_count(const fabric *of) {
    return (of->desc.vertex_count + SOFT_BLOCK - 1) / SOFT_BLOCK * SOFT_BLOCK;
}

static inline bool is_inextensible(const fabric *of) {
    return of->sets[0].kind == ELEMENT_EDGE;
}

/* Lame's first and second constants of a solid. */
static inline float shear_modulus(const zoe_soft_desc *desc) {
    return desc->youngs_modulus / (2 * (1 + desc->poisson_ratio));
}

static inline float bulk_stiffness(const zoe_soft_desc *desc) {
    float ratio = min_f(desc->poisson_ratio, 0.499F);
    return shear_modulus(desc) / (1 - 2 * ratio);
}

/* Checks a full descriptor. */
zoe_status zoe__make_fabric(pool *owner, const zoe_soft_desc *desc, const fabric **made);
void zoe__release_fabric(const fabric *released);

/* ---- What the files that make one share */

/* A side of a triangle. Those of one edge follow each other. */
typedef struct half_edge {
    uint32_t low, high;
    uint32_t corner; /* Where it starts, as an index into the triangles. */
} half_edge;

typedef struct fabric_maker {
    fabric *made;
    arena scratch; /* It is marked as failed if any memory runs out. */
    const half_edge *sides;
} fabric_maker;

/* An array that the fabric keeps, or NULL. */
void *zoe__fabric_array(fabric_maker *m, size_t count, size_t size);

static inline uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* The end of the run of sides that starts at `first`. */
static inline uint32_t edge_end(const half_edge *sides, uint32_t count, uint32_t first) {
    uint32_t end = first + 1;
    while (end < count && sides[end].low == sides[first].low &&
           sides[end].high == sides[first].high)
        end++;
    return end;
}

static inline dvec3 rest_point(const fabric *of, uint32_t vertex) {
    return d3(of->desc.vertices[vertex]);
}

/* Six times its volume, with the sign of its winding. */
static inline double tetrahedron_measure(const vec3 *points, const uint32_t *at) {
    const dvec3 first = d3(points[at[0]]);
    return d3_dot(d3_area(first, d3(points[at[1]]), d3(points[at[2]])),
                  d3_sub(d3(points[at[3]]), first));
}

/* check.c: all that can be told without knowing which elements are neighbours. */
zoe_status zoe__check_soft(const zoe_soft_desc *desc);
/* surface.c: sets all about the surface, and `sides`. It needs the slots. */
zoe_status zoe__find_surface(fabric_maker *m);
/* The sorted sides of some triangles, or NULL. */
const half_edge *zoe__list_sides(arena *scratch, const uint32_t *triangles, uint32_t count);
/* elements.c: sets the elements and the stiffness. */
void zoe__make_elements(fabric_maker *m);

#endif
