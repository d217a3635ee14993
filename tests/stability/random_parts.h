/* The parts of random worlds. No expression here or in the callers rolls the dice twice: the order
 * of the rolls would then be the compiler's choice. */
#ifndef ZOE_TESTS_RANDOM_PARTS_H
#define ZOE_TESTS_RANDOM_PARTS_H

#include "lab.h"

bool with_odds(fixture *f, float odds);
/* `low` to `high`, both included. */
uint32_t whole_between(fixture *f, uint32_t low, uint32_t high);
/* Even in the logarithm. */
float spread_between(fixture *f, float low, float high);
/* Unlike the fixture's, these favour no direction and no turn. */
vec3 even_direction(fixture *f);
quat even_rotation(fixture *f);
/* In any direction, and up to that long. */
vec3 any_vector(fixture *f, float longest);

/* A body that has yet to be placed. */
typedef struct thing {
    zoe_body_desc desc;
    vec3 center; /* Of mass, in its own frame. */
    float reach; /* From its origin. */
} thing;

thing any_thing(fixture *f, bool damped);

/* Between two bodies that end at `p` and `q`. */
typedef zoe_joint_desc draw_joint_fn(fixture *f, zoe_body_id a, zoe_body_id b, vec3 p, vec3 q);
draw_joint_fn any_joint;
/* A six-axis joint, a ball joint that is driven to stay as it is, or any with friction. */
draw_joint_fn any_rich_joint;

/* A box, a plane, a mesh or a height field, up to 0.3 m high. */
zoe_body_desc any_floor(fixture *f, float half_width);

#endif
