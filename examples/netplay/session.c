#include "session.h"

#include <string.h>

static uint64_t lesser(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* The guess is that a player holds the controls as they last were, and spawns nothing. */
static controls controls_at(const session *s, int player, uint64_t tick) {
    return s->turns[player][lesser(tick, s->known[player] - 1) % RING].held;
}

static zoe_status step(void *context, const zoe_world *world, void *state, zoe_edits *edits) {
    const session *s = context;
    const uint64_t tick = zoe_world_tick_count(world);
    const controls held[PLAYERS] = {controls_at(s, HOST, tick), controls_at(s, GUEST, tick)};
    return game_step(held, s->faults, world, state, edits);
}

/* By player number, and never as they arrived: the order of edits is part of the result. */
static zoe_edits *merge_spawns(const session *s, uint64_t tick, zoe_edits *merged) {
    zoe_edits_clear(merged);
    for (int player = 0; player < PLAYERS; player++)
        if (tick < s->known[player])
            check(zoe_edits_append(merged, s->turns[player][tick % RING].spawns));
    return merged;
}

void session_open(session *s, zoe_engine *engine, const zoe_world *world, const game_state *state,
                  bugs faults) {
    *s = (session){.engine = engine, .faults = faults, .wrong_from = UINT64_MAX};
    zoe_game_desc game = ZOE_GAME_DESC_INIT;
    game.state_size = sizeof *state;
    game.state = state;
    game.step = step;
    game.context = s;
    check(zoe_history_create_game(engine, world, KEPT_TICKS, &game, &s->history));
    const uint64_t tick = zoe_world_tick_count(world);
    for (int player = 0; player < PLAYERS; player++) {
        s->known[player] = tick > first_tick_of(player) ? tick : first_tick_of(player);
        for (int i = 0; i < RING; i++)
            check(zoe_edits_create(engine, NULL, 0, &s->turns[player][i].spawns));
    }
    for (int i = 0; i < MOST_GUESSED; i++)
        check(zoe_edits_create(engine, NULL, 0, &s->merged[i]));
}

void session_close(session *s) {
    for (int i = 0; i < MOST_GUESSED; i++)
        zoe_edits_destroy(s->merged[i]);
    for (int player = 0; player < PLAYERS; player++)
        for (int i = 0; i < RING; i++)
            zoe_edits_destroy(s->turns[player][i].spawns);
    zoe_history_destroy(s->history);
}

uint64_t session_tick(const session *s) {
    return zoe_world_tick_count(zoe_history_newest(s->history));
}

uint64_t session_confirmed(const session *s) {
    return lesser(session_tick(s), lesser(s->known[HOST], s->known[GUEST]));
}

void session_add_turn(session *s, int player, controls held, zoe_edits *spawns) {
    const uint64_t tick = s->known[player];
    const controls guess = controls_at(s, player, tick);
    const bool as_guessed = memcmp(&held, &guess, sizeof held) == 0 && zoe_edits_count(spawns) == 0;
    if (tick < session_tick(s) && !as_guessed)
        s->wrong_from = lesser(s->wrong_from, tick);
    turn *kept = &s->turns[player][s->known[player]++ % RING];
    kept->held = held;
    zoe_edits_clear(kept->spawns);
    check(zoe_edits_append(kept->spawns, spawns));
    zoe_edits_clear(spawns);
}

void session_correct(session *s) {
    if (s->wrong_from == UINT64_MAX)
        return;
    const uint32_t count = (uint32_t)(session_tick(s) - s->wrong_from);
    const zoe_edits *lists[MOST_GUESSED];
    for (uint32_t i = 0; i < count; i++)
        lists[i] = merge_spawns(s, s->wrong_from + i, s->merged[i]);
    check(zoe_history_correct_many(s->history, s->engine, s->wrong_from, lists, count));
    s->wrong_from = UINT64_MAX;
    s->rollbacks++;
    s->ticks_again += count;
}

bool session_may_advance(const session *s) {
    return session_tick(s) < session_confirmed(s) + MOST_GUESSED;
}

void session_advance(session *s) {
    zoe_edits *spawns = merge_spawns(s, session_tick(s), s->merged[0]);
    check(zoe_history_advance(s->history, s->engine, spawns));
}
