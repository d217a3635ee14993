#include "tick/again/window.h"

/* A zone gets a pane of its own if it would widen each other one by this many times its girth. */
#define FAR_APART 6.0F

typedef struct framing {
    window made;
    const window *old;
    bool outgrown;
} framing;

static float girth(quad_bounds box) {
    return quad_sum(box.high - box.low);
}

static bool is_within(const window *w, quad_bounds box) {
    for (uint32_t k = 0; k < w->count; k++)
        if (bounds_enclose(w->panes[k], box))
            return true;
    return false;
}

static void take_in(framing *f, quad_bounds box) {
    window *w = &f->made;
    f->outgrown = f->outgrown || !is_within(f->old, box);
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t k = 0; k < w->count; k++) {
        float growth = girth(bounds_around(w->panes[k], box)) - girth(w->panes[k]);
        best = growth < least ? k : best;
        least = min_f(growth, least);
    }
    if (w->count == 0 || (w->count < MOST_PANES && least > FAR_APART * girth(box)))
        w->panes[w->count++] = box;
    else
        w->panes[best] = bounds_around(w->panes[best], box);
}

static framing frame(const zone_set *zones, const dirty_set *set, const window *old) {
    framing f = {.old = old};
    for (uint32_t i = 0; i < set->of->now->count; i++)
        if (set->standings[i] & IS_DIRTY)
            take_in(&f, zones->awake[i]);
    const zone *others = zones->others.items;
    for (uint32_t k = 0; k < zones->others.count; k++)
        if (is_dirty(set, &others[k]))
            take_in(&f, others[k].box);
    return f;
}

window zoe__frame_dirt(const zone_set *zones, const dirty_set *set) {
    return frame(zones, set, &(window){.count = 0}).made;
}

bool zoe__widen_window(const zone_set *zones, const dirty_set *set, window *w) {
    const framing f = frame(zones, set, w);
    if (!f.outgrown)
        return false;
    w->count = f.made.count;
    for (uint32_t k = 0; k < w->count; k++) {
        const quad_bounds tight = f.made.panes[k];
        float size = quad_largest(tight.high - tight.low);
        w->panes[k] = (quad_bounds){tight.low - size, tight.high + size};
    }
    return true;
}
