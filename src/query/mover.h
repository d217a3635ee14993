/* A character in the middle of a move. */
#ifndef ZOE_QUERY_MOVER_H
#define ZOE_QUERY_MOVER_H

#include "base/rotation.h"
#include "query/touches.h"

/* What the latest tick did to a character's body, beyond what it was told to do. */
typedef struct knock {
    vec3 velocity; /* The change that the character takes on... */
    vec3 shift;    /* ...and how far that had moved the body by the end of the tick. Level. */
    vec3 resisted; /* The change that it stands its ground against instead. */
    bool crushes;
} knock;

typedef struct mover {
    zoe_character_desc desc;
    zoe_character_input input;
    zoe_character self;
    capsule capsule;
    stride stride;
    float dt;
    const body *body; /* NULL unless it has one in this world. */
    knock knock;
    touch_log touched;
} mover;

/* Moves `self`, and fills the stride and the log. */
void zoe__move(mover *m);

static inline vec3 velocity_at(const body *b, dvec3 point) {
    return v3_add(b->velocity, v3_cross(b->spin, dv3_sub(point, body_center(b))));
}

static inline vec3 within_speed(vec3 v) {
    return v3_min(v3_max(v, v3_all(-ZOE_MAX_SPEED)), v3_all(ZOE_MAX_SPEED));
}

static inline dvec3 within_range(dvec3 p) {
    return (dvec3){min_d(max_d(p.x, -ZOE_MAX_POSITION), ZOE_MAX_POSITION),
                   min_d(max_d(p.y, -ZOE_MAX_POSITION), ZOE_MAX_POSITION),
                   min_d(max_d(p.z, -ZOE_MAX_POSITION), ZOE_MAX_POSITION)};
}

#endif
