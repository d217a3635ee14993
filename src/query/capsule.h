/* What a character feels of the world.
 *
 * The shape that is cast is thinner than the character by a skin, and every move stops that far
 * short. So a slide along a floor or a wall touches nothing, and cannot catch on a seam. */
#ifndef ZOE_QUERY_CAPSULE_H
#define ZOE_QUERY_CAPSULE_H

#include "query/search.h"

typedef struct capsule {
    scope in;
    zoe_shape core;
    quat rotation;
    vec3 up;
    float skin;
    float middle;   /* Above the feet. */
    float least_up; /* The part along `up` of the steepest normal that can be stood on. */
} capsule;

/* Sets all but `in`. `up` is unit. */
void zoe__shape_capsule(capsule *c, vec3 up, float radius, float height, float max_slope);

typedef struct obstacle {
    const body *body; /* NULL for none. */
    dvec3 point;
    vec3 normal;    /* Towards the capsule. */
    float distance; /* To go until the skin touches it. */
} obstacle;

static inline vec3 level_part(const capsule *c, vec3 v) {
    return v3_step(v, c->up, -v3_dot(v, c->up));
}

static inline bool is_gentle(const capsule *c, vec3 normal) {
    return v3_dot(normal, c->up) >= c->least_up;
}

/* Moves `feet` by `travel`, or until something other than `spared` is in the way. Returns the
 * fraction of the travel that is left. */
float zoe__sweep_capsule(const capsule *c, dvec3 *feet, vec3 travel, zoe_body_id spared,
                         obstacle *met);

/* Moves `feet` out of whatever it overlaps. False if there is no room. */
bool zoe__free_capsule(const capsule *c, dvec3 *feet);

/* Looks up to `depth` below `feet` for something to stand on: a gentle slope, or the edge of one
 * that is no higher than the point `highest`. Puts the feet on it if there is one. */
bool zoe__find_footing(const capsule *c, dvec3 *feet, float depth, dvec3 highest, obstacle *ground);

#endif
