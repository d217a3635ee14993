/* A window: a few boxes round the zones of the dirty bodies, so that two corrections that are far
 * apart need not search all that lies between them. */
#ifndef ZOE_TICK_AGAIN_WINDOW_H
#define ZOE_TICK_AGAIN_WINDOW_H

#include "tick/again/zones.h"

enum {
    MOST_PANES = 8
};

typedef struct window {
    quad_bounds panes[MOST_PANES];
    uint32_t count;
} window;

window zoe__frame_dirt(const zone_set *zones, const dirty_set *set);

/* If a dirty zone is not within it, makes it one that has room to spare, and returns true. */
bool zoe__widen_window(const zone_set *zones, const dirty_set *set, window *w);

ALWAYS_INLINE bool meets_window(const window *w, quad_bounds box) {
    for (uint32_t k = 0; k < w->count; k++)
        if (bounds_meet(w->panes[k], box))
            return true;
    return false;
}

#endif
