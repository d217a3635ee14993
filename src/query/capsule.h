/* What a character feels of the world.
 *
 * The shape that is cast is thinner than the character by a skin, and every move stops that far
 * short. So a slide along a floor or a wall touches nothing, and cannot catch on a seam. */
#ifndef ZOE_QUERY_CAPSULE_H
#define ZOE_QUERY_CAPSULE_H

#include "query/search.h"

#include <zoetrope/character.h>

typedef struct capsule {
    scope in;
    zoe_shape core;
    quat rotation;
    vec3 up;
    float skin;
    float middle;   /* Above the feet. */
    float least_up; /* The part along `up` of the steepest normal that can be stood on. */
    float mass;
    const body *own; /* The character's body, or NULL. It never feels that, nor its group. */
} capsule;

/* Sets all but `in` and `own`. The description's `up` is unit. */
void zoe__shape_capsule(capsule *c, const zoe_character_desc *desc);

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

/* Whether the body has less mass than the character. */
static inline bool is_lighter(const capsule *c, const body *b) {
    return b->traits->pushed && b->traits->mass < c->mass;
}

/* Whether the body is loose, round and light, like a football or a bottle. It is no step. */
bool zoe__rolls_away(const capsule *c, const body *b);

/* Whether it is that, or loose, light and small. Its turning would fling a character that rode it.
 */
bool zoe__turns_underfoot(const capsule *c, const body *b);

/* Whether it is loose and light, and pressed by a kinematic body that the character ignores: one
 * that follows it. To ride what that drags would drag it faster still. */
bool zoe__is_dragged_along(const capsule *c, const body *b);

/* Moves `feet` by `travel`, or until something other than `spared` is in the way. Returns the
 * fraction of the travel that is left. */
float zoe__sweep_capsule(const capsule *c, dvec3 *feet, vec3 travel, zoe_body_id spared,
                         obstacle *met);

/* What presses deepest into the capsule, if by half its skin or more. The distance is from the
 * inside of the skin. */
obstacle zoe__deepest_overlap(const capsule *c, dvec3 feet);

/* Looks up to `depth` below `feet` for something to stand on: a gentle slope, or the edge of one
 * that is no higher than the point `highest`. Puts the feet on it if there is one. */
bool zoe__find_footing(const capsule *c, dvec3 *feet, float depth, dvec3 highest, obstacle *ground);

#endif
