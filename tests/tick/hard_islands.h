/* Scenes that the base effort is too coarse for, each in its own way. They need ground at y = 0. */
#ifndef ZOE_TESTS_HARD_ISLANDS_H
#define ZOE_TESTS_HARD_ISLANDS_H

#include "../stability/props.h"

typedef enum hard_kind {
    HEAVY_LANDING,
    STRUCK_ROW,
    BATTED_BALL,
    SHOT_DOOR,
    TINY_DICE,
    HARD_KINDS
} hard_kind;

static inline void put_heavy_landing(lab *l, float z) {
    put(l, weighing(body_at(l->cube, 0, 0.5, z), 1));
    put(l, weighing(body_at(l->cube, 0.1, 2, z), 1000));
}

static inline void put_struck_row(lab *l, float z) {
    put(l, moving(made_of(body_at(l->ball, -2, 0.5, z), 0, 1), v3(8, 0, 0)));
    for (int i = 0; i < 4; i++)
        put(l, made_of(body_at(l->ball, i, 0.5, z), 0, 1));
}

static inline void put_batted_ball(lab *l, float z) {
    zoe_body_desc bat = weighing(box_at(l, v3(1, 0.03F, 0.06F), v3(0, 5, z)), 100);
    put(l, spinning(bat, v3(0, 0, 30)));
    put(l, made_of(weighing(ball_at(l, 0.037F, v3(0, 5.8F, z)), 0.1F), 0, 0.5F));
}

static inline void put_shot_door(lab *l, float z) {
    zoe_body_id post = put(l, fixed_at(l->ball, 0, 5, z));
    zoe_body_id door = put(l, weighing(box_at(l, v3(0.02F, 1, 0.45F), v3(0, 1.1F, z)), 20));
    put(l, moving(weighing(box_at(l, v3_all(0.02F), v3(-4, 1.5F, z + 0.2F)), 1), v3(100, 0, 0)));
    join(l, about(joint_on(ZOE_JOINT_HINGE, post, door, v3(0, 1.1F, z - 0.45F)), v3(0, 1, 0)));
}

static inline void put_tiny_dice(lab *l, float z) {
    for (int i = 0; i < 4; i++) {
        zoe_body_desc die = box_at(l, v3_all(0.004F), v3(0, 0.05F + 0.02F * (float)i, z));
        put(l, turned(die, turn_about(v3(0.6F, 0, 0.8F), (float)i + 0.5F)));
    }
}

/* It keeps near that z. */
static inline void put_hard_island(lab *l, hard_kind kind, float z) {
    static void (*const builders[HARD_KINDS])(lab *, float) = {
        put_heavy_landing, put_struck_row, put_batted_ball, put_shot_door, put_tiny_dice};
    builders[kind](l, z);
}

/* Runs, and adds up the retaken bodies of each tick. */
static inline uint64_t retakes_over(lab *l, int ticks) {
    uint64_t sum = 0;
    for (int tick = 0; tick < ticks; tick++) {
        run(l, 1);
        sum += stats_of(l).retaken_bodies;
    }
    return sum;
}

#endif
