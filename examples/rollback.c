/* Two peers play one game, each rolling a ball. A peer ticks at once with its own input, and
 * guesses that the other's is unchanged. When the true input arrives and the guess was wrong, the
 * history runs the ticks since then again. Both end with the bits of a game that had no delay. */
#include "yard.h"

enum {
    PLAYERS = 2,
    TICKS = 120,
    LONGEST_DELAY = 8
};

typedef struct peer {
    int me, delay; /* The other's inputs arrive `delay` ticks late. */
    zoe_engine *engine;
    zoe_history *history;
    zoe_edits *edits[LONGEST_DELAY + 1];
    int sticks[TICKS][PLAYERS]; /* Known or guessed. */
    int guess, rollbacks;
} peer;

/* Stands for the controllers: left, centred or right. */
static int read_stick(int player, int tick) {
    return (tick / (11 + 6 * player) + 2 * player) % 3 - 1;
}

/* Only inputs cross the network. Every peer turns them into the same edits, in player order. */
static zoe_edits *write_edits(zoe_edits *edits, const int sticks[PLAYERS]) {
    zoe_edits_clear(edits);
    for (int player = 0; player < PLAYERS; player++)
        check(
            zoe_add_force(edits, (zoe_body_id)player, (zoe_vec3){8 * (float)sticks[player], 0, 0}));
    return edits;
}

/* The other's input for `tick` arrives when `ticks_run` have been run. It is also the best guess
 * for those that came after it. */
static void receive(peer *p, int tick, int stick, int ticks_run) {
    if (stick == p->guess)
        return;
    p->guess = stick;
    const zoe_edits *corrected[LONGEST_DELAY + 1];
    for (int t = tick; t < ticks_run; t++) {
        p->sticks[t][1 - p->me] = stick;
        corrected[t - tick] = write_edits(p->edits[t - tick], p->sticks[t]);
    }
    if (tick < ticks_run) {
        check(zoe_history_correct_many(p->history, p->engine, (uint64_t)tick, corrected,
                                       (size_t)(ticks_run - tick)));
        p->rollbacks++;
    }
}

static void play_frame(peer *p, int frame) {
    int late = frame - p->delay;
    if (late >= 0)
        receive(p, late, read_stick(1 - p->me, late), frame < TICKS ? frame : TICKS);
    if (frame >= TICKS)
        return;
    p->sticks[frame][p->me] = read_stick(p->me, frame);
    p->sticks[frame][1 - p->me] = p->guess;
    check(zoe_history_advance(p->history, p->engine, write_edits(p->edits[0], p->sticks[frame])));
    /* A game would now draw zoe_history_newest(p->history). */
}

/* Plays until the last input has arrived, and returns the hash of the last world. */
static uint64_t play(peer *p) {
    check(zoe_engine_create(NULL, &p->engine));
    zoe_world *start = make_yard(p->engine, 6);
    check(zoe_history_create(p->engine, start, LONGEST_DELAY, &p->history));
    for (int i = 0; i <= LONGEST_DELAY; i++)
        check(zoe_edits_create(p->engine, start, 0, &p->edits[i]));

    for (int frame = 0; frame < TICKS + p->delay; frame++)
        play_frame(p, frame);
    uint64_t hash = zoe_world_hash(zoe_history_newest(p->history));
    printf("Player %d, %d ticks late: %d rollbacks, hash %016llx\n", p->me, p->delay, p->rollbacks,
           (unsigned long long)hash);

    for (int i = 0; i <= LONGEST_DELAY; i++)
        zoe_edits_destroy(p->edits[i]);
    zoe_history_destroy(p->history);
    zoe_world_release(start);
    zoe_engine_destroy(p->engine);
    return hash;
}

int main(void) {
    peer ideal = {.me = 0, .delay = 0};
    peer near = {.me = 0, .delay = 3};
    peer far = {.me = 1, .delay = LONGEST_DELAY};
    uint64_t expected = play(&ideal);
    bool agree = play(&near) == expected && play(&far) == expected;
    return agree && ideal.rollbacks == 0 && near.rollbacks > 0 && far.rollbacks > 0 ? 0 : 1;
}
