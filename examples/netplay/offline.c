/* The same game in a plain loop: what the peers must end with. */
#include "game.h"

uint64_t play_offline(void) {
    level l = level_open();
    game_state state = game_start();
    zoe_edits *spawns[PLAYERS] = {NULL, NULL};
    zoe_edits *edits = NULL;
    check(zoe_edits_create(l.engine, l.world, ZOE_MAX_STREAM, &edits));
    for (int player = 0; player < PLAYERS; player++)
        check(zoe_edits_create(l.engine, l.world, stream_of(player), &spawns[player]));

    for (uint64_t tick = 0; tick < LAST_TICK; tick++) {
        controls held[PLAYERS] = {{0}};
        for (int player = 0; player < PLAYERS; player++) {
            if (tick >= first_tick_of(player))
                held[player] = bot_play(&l, player, tick, spawns[player]);
            check(zoe_edits_append(edits, spawns[player]));
            zoe_edits_clear(spawns[player]);
        }
        check(game_step(held, (bugs){0}, l.world, &state, edits));
        check(zoe_advance(l.engine, &l.world, edits));
    }
    const uint64_t hash = zoe_world_hash(l.world);
    printf("offline: tick %d, %zu bodies, shoves %u and %u, hash %016llx\n", LAST_TICK,
           zoe_world_body_count(l.world), state.shoves[HOST], state.shoves[GUEST],
           (unsigned long long)hash);

    for (int player = 0; player < PLAYERS; player++)
        zoe_edits_destroy(spawns[player]);
    zoe_edits_destroy(edits);
    level_close(&l);
    return hash;
}
