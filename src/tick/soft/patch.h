/* What the searches for contacts with rigid bodies share: a few facets, and the pieces near them.
 */
#ifndef ZOE_TICK_SOFT_PATCH_H
#define ZOE_TICK_SOFT_PATCH_H

#include "geometry/pieces.h"
#include "tick/soft/group.h"

enum {
    TUFT_FACETS = 4
};

/* One worker's search of a patch of one member, a tuft of facets at a time. */
typedef struct patch_search {
    const group *g;
    member *m;
    arena *scratch;
    list *found;
    const quad *places; /* By the member's slots. */
    float reach;        /* The gap within which contacts are made. */
    float jolt;

    const facet *facets; /* Of the tuft. */
    uint32_t facet_count;
    quad middle;
    float radius; /* No vertex of the tuft is further from its middle. */
} patch_search;

/* A convex piece of a proxy, placed about the middle of the tuft. */
typedef struct near_piece {
    convex shape;
    const proxy *of;
    uint32_t proxy;
    float friction;
    bool flat;  /* It is a plane, as far as the tuft can tell... */
    quad plane; /* ...with this normal, and this distance from the middle in [3]. */
} near_piece;

static inline vec3 corner_in_tuft(const patch_search *s, uint32_t slot) {
    return quad_xyz(s->places[slot] - s->middle);
}

/* A touch of a facet with a piece, at a point of the piece that is given from the tuft's middle.
 * False if the piece is not solid from that side. */
bool zoe__touch_piece(const patch_search *s, const near_piece *piece, quad normal, vec3 point,
                      float gap, touch *made);

/* facet_touches.c: for what the contacts of its corners do not keep away from a facet. */
void zoe__touch_facet(patch_search *s, const near_piece *piece, const facet *f);

#endif
