/* A player that goes by the tick alone. One that looked at its screen would see a guess, and play
 * another game on each run. */
#include "game.h"

controls bot_play(const level *l, int player, uint64_t tick, zoe_edits *spawns) {
    const int age = (int)(tick - first_tick_of(player));
    if (age % 40 == 20) {
        zoe_body_desc ball = ZOE_BODY_DESC_INIT;
        ball.shape = l->shapes[BALL];
        ball.mass = 5;
        ball.position = (zoe_position){age % 7 * 0.5 - 1.5, 4, player - 0.5};
        check(zoe_spawn(spawns, &ball, NULL));
    }
    const int heading = (age / 120 + player) % 2 ? -1 : 1;
    const int weave = (age / 10 + player) % 3 - 1;
    return (controls){(int8_t)(INT8_MAX * heading), (int8_t)(60 * weave),
                      (int8_t)(age % 100 == 99)};
}
