/* Ordinary worlds drawn with the lab's dice, in which nothing supplies energy. Each stands in a
 * closed pen, whose floor lies between y = 0 and 0.3 and whose lid is at y = PEN_HEIGHT. */
#ifndef ZOE_TESTS_RANDOM_WORLDS_H
#define ZOE_TESTS_RANDOM_WORLDS_H

#include "lab.h"

enum {
    PEN_HEIGHT = 12,
    WATER_LEVEL = 2,
    MOST_THINGS = 30
};

typedef struct random_world {
    float half_width; /* From the middle of the pen to each wall. */
    uint32_t count;
    double lift_energy;              /* The most that buoyancy could give its things, J. */
    zoe_body_id things[MOST_THINGS]; /* Of 0.5 to 50 kg, and 5 cm to 1 m long. */
} random_world;

/* Writes a world's edits. If `damped`, any swing shrinks 8,000-fold in 30 s. */
typedef random_world draw_world_fn(lab *l, bool damped);

/* 5 to 30 loose things, thrown at up to 3 m/s and 5 rad/s. */
draw_world_fn draw_pile;
/* The same, with given centres of mass and inertia, caps, groups, and some that start asleep. */
draw_world_fn draw_special_pile;
/* The same as draw_pile, in still water whose surface is at y = WATER_LEVEL. */
draw_world_fn draw_flooded_pile;
/* 2 to 6 carts with 3 to 6 wheels each, dropped with their engines off among a few loose things. */
draw_world_fn draw_carts;
/* A chain, tree or loop of 2 to 12 things, thrown as one piece, or let go if it is hung up or has a
 * lock. Its joints start within their limits, and their springs at rest. */
draw_world_fn draw_machine;
/* The same with six-axis joints, drives and friction, and now and then a gear. */
draw_world_fn draw_rich_machine;

#endif
