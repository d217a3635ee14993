/* A plane that a convex shape cannot pass within the tick. Whatever is wholly beyond one needs no
 * closer look, and the plane that shuts out one triangle mostly shuts out its neighbours too. */
#ifndef ZOE_GEOMETRY_CONTACT_FENCE_H
#define ZOE_GEOMETRY_CONTACT_FENCE_H

#include "geometry/convex/convex.h"

typedef struct fence {
    vec3 normal; /* Unit, away from the shape. */
    float offset;
} fence;

static inline bool is_beyond(fence plane, const vec3 corners[3]) {
    return min_f(min_f(v3_dot(corners[0], plane.normal), v3_dot(corners[1], plane.normal)),
                 v3_dot(corners[2], plane.normal)) > plane.offset;
}

/* A plane that touches a shape at the origin, and is likely to part it from the triangle. */
fence zoe__fence_towards(const convex *shape, const vec3 corners[3]);

#endif
