/* Rigid bodies on a soft one that lies on a floor.
 *
 * A vertex is too light to pass a body's weight on: it would be pressed in, and the body would trip
 * on the vertices ahead. So the planes behind a touch's vertices push the body themselves, and the
 * vertices are spacers between the two. */
#include "tick/soft/group.h"

enum {
    CORNERS = 3 /* Of a touch with a proxy. */
};

/* The least cosine between the planes of one touch. */
#define AGREEING_COSINE 0.99F
/* A touch that leans further than this from the floor is no part of what a body rolls on. */
#define ROLLING_COSINE 0.7F

typedef struct backing {
    plane_block *block;
    uint32_t lane;
    quad normal; /* Zeros if it has no plane. */
    float gap;
} backing;

ALWAYS_INLINE backing backing_of(const group *g, const touch *t, uint32_t corner) {
    const member *m = &g->members[t->members[0]];
    const uint32_t slot = t->slots[corner] - m->first;
    const uint32_t lane = slot % SOFT_BLOCK;
    plane_block *p = &m->planes[slot / SOFT_BLOCK];
    const quad normal = COLUMN_OF(p->normal, slot);
    return (backing){p, lane, normal,
                     p->offset[lane] + p->debt[lane] +
                         quad_dot(normal, m->moved[slot] - COLUMN_OF(p->slide, slot))};
}

/* Zeros unless all its vertices lie on one floor. */
static quad floor_under(const group *g, const touch *t) {
    const quad up = backing_of(g, t, 0).normal;
    for (uint32_t k = 0; k < CORNERS; k++) {
        const backing b = backing_of(g, t, k);
        if (quad_dot(b.normal, up) < AGREEING_COSINE || b.gap > g->members[t->members[0]].radius)
            return quad_all(0);
    }
    return up;
}

/* What is above the cloth meets it along the floor's normal, wherever its vertices and edges are.
 */
static void find_pinch(const group *g, touch *t) {
    const proxy *p = &g->proxies[t->proxy];
    const quad up = p->pushed ? floor_under(g, t) : quad_all(0);
    if (quad_is_zero(up))
        return;
    const quad place = touch_sum(t, g->places) - (p->center + p->shift);
    const float radius = g->members[t->members[0]].radius;
    touch level = *t;
    level.normal = -up;
    float gap = quad_dot(t->arm - place, up);
    /* What is round stands on its lowest point, or it could not roll. */
    if (t->core[3] > 0 && quad_dot(t->normal, up) < -ROLLING_COSINE) {
        level.arm = quad_vector(t->core) - up * t->core[3];
        gap = quad_length(quad_vector(t->core) - place) - t->core[3];
    }
    const float yield = quad_dot(up, proxy_yield(p, level.arm, up));
    if (quad_dot(level.arm - place, up) > radius / 2 && yield > 1e-30F &&
        zoe__prime_touch(g, &level, gap - radius)) {
        *t = level;
        t->pinching_mass = 1 / yield;
    }
}

void zoe__find_pinches(group *g) {
    for (const list *run = g->touches; run < g->touches + g->touch_lists; run++)
        for (uint32_t k = 0; k < run->count; k++)
            find_pinch(g, (touch *)run->items + k);
}

float zoe__bear_pinch(group *g, touch *t) {
    proxy *p = &g->proxies[t->proxy];
    const quad moved = touch_sum(t, g->moved) - proxy_shift_at(p, t->arm);
    float gap = t->normal[3] + t->debt + quad_dot(t->normal, moved);
    float friction = t->friction;
    backing planes[CORNERS];
    for (uint32_t k = 0; k < CORNERS; k++) {
        planes[k] = backing_of(g, t, k);
        gap += t->weights[k] * planes[k].gap;
        friction = min_f(friction, planes[k].block->friction[planes[k].lane]);
    }
    if (!(gap < 0))
        return -1;
    const quad normal = quad_vector(t->normal);
    const float borne = -gap * t->pinching_mass;
    quad slip = quad_vector(moved - t->grip);
    slip -= normal * quad_dot(slip, normal);
    const float length = quad_length(slip);
    const quad along = slip / max_f(length, 1e-15F);
    const float yield = quad_dot(along, proxy_yield(p, t->arm, along));
    const float held = min_f(length / max_f(yield, 1e-30F), friction * borne);
    const quad push = normal * borne - along * held;
    for (uint32_t k = 0; k < CORNERS; k++) {
        const quad load = push * (t->weights[k] * g->moved[t->slots[k]][3]);
        for (uint32_t axis = 0; axis < 3; axis++)
            planes[k].block->load[axis][planes[k].lane] += load[axis];
    }
    t->pushed += borne;
    swerve_proxy(p, -push, quad_cross(push, t->arm));
    g->stirred = true;
    return max_f(t->friction * borne - held, 0);
}
