/* What a world knows of each type of joint. Its rows are in tick/solve/joints/collide.c. */
#ifndef ZOE_WORLD_JOINT_TYPES_H
#define ZOE_WORLD_JOINT_TYPES_H

#include <zoetrope/joints.h>

/* What a joint's limits, motor and spring act on. */
typedef enum joint_position {
    POSITION_NONE,
    POSITION_ANGLE,  /* About its axis, counting whole turns. */
    POSITION_TWIST,  /* The same from -pi to pi, about an axis that may swing. */
    POSITION_TRAVEL, /* Along its axis. */
    POSITION_LENGTH  /* Between two anchors that are placed apart. */
} joint_position;

static const joint_position JOINT_POSITIONS[] = {
    [ZOE_JOINT_BALL] = POSITION_TWIST,      [ZOE_JOINT_HINGE] = POSITION_ANGLE,
    [ZOE_JOINT_SLIDER] = POSITION_TRAVEL,   [ZOE_JOINT_WELD] = POSITION_NONE,
    [ZOE_JOINT_DISTANCE] = POSITION_LENGTH, [ZOE_JOINT_SIX_AXIS] = POSITION_NONE,
    [ZOE_JOINT_GEAR] = POSITION_NONE,
};

enum {
    JOINT_TYPES = sizeof JOINT_POSITIONS / sizeof *JOINT_POSITIONS
};

/* POSITION_NONE for a type that does not exist. */
static inline joint_position position_of_type(uint32_t type) {
    return type < JOINT_TYPES ? JOINT_POSITIONS[type] : POSITION_NONE;
}

/* Whether its position is in metres. */
static inline bool is_linear_type(uint32_t type) {
    return position_of_type(type) == POSITION_TRAVEL || position_of_type(type) == POSITION_LENGTH;
}

#endif
