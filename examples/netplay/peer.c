#include "peer.h"

#include "give_up.h"
#include "referee.h"

#include <inttypes.h>

static const char *const NAMES[PLAYERS] = {"host", "guest"};

typedef struct peer {
    int me;
    level level;
    channel channel;
    session session;
    referee referee;
    zoe_edits *my_spawns, *their_spawns;
} peer;

static void open_session(peer *p, const zoe_world *world, const game_state *state, bugs faults) {
    session_open(&p->session, p->level.engine, world, state, faults);
    check(zoe_edits_create(p->level.engine, world, stream_of(p->me), &p->my_spawns));
    check(zoe_edits_create(p->level.engine, NULL, 0, &p->their_spawns));
}

/* A turn is taken once and never rolled back, so the ids of its spawns are final. */
static void take_turn(peer *p) {
    const uint64_t tick = session_tick(&p->session);
    const controls held = bot_play(&p->level, p->me, tick, p->my_spawns);
    if (tick >= SNAPSHOT_TICK)
        send_turn(&p->channel, &p->level, held, p->my_spawns);
    session_add_turn(&p->session, p->me, held, p->my_spawns);
}

static void start_as_host(peer *p) {
    const game_state state = game_start();
    open_session(p, p->level.world, &state, (bugs){0});
    while (session_tick(&p->session) < SNAPSHOT_TICK) {
        take_turn(p);
        session_advance(&p->session);
    }
    greet(&p->channel, &p->level);
    size_t size = send_moment(&p->channel, &p->level, p->session.history, SNAPSHOT_TICK);
    printf("host: sending tick %d as a snapshot of %zu bytes\n", SNAPSHOT_TICK, size);
}

static void start_as_guest(peer *p, bugs faults) {
    greet(&p->channel, &p->level);
    game_state state;
    zoe_world *world = await_moment(&p->channel, &p->level, &state);
    open_session(p, world, &state, faults);
    zoe_world_release(world);
    if (session_tick(&p->session) != SNAPSHOT_TICK)
        give_up("the host's snapshot is of the wrong tick");
}

/* A moment stays in the channel: the referee is about to find the desync that it explains. */
static void read_messages(peer *p) {
    const int them = p->me == HOST ? GUEST : HOST;
    for (message m; channel_peek(&p->channel, &m) && m.kind != MOMENT;
         channel_pop(&p->channel, &m)) {
        if (m.kind == DIGEST)
            referee_hear(&p->referee, read_digest(m));
        else if (m.kind == TURN && p->session.known[them] < p->referee.agreed + RING)
            session_add_turn(&p->session, them, read_turn(m, &p->level, p->their_spawns),
                             p->their_spawns);
        else
            give_up("the peer sent a message of kind %u out of turn", m.kind);
    }
}

static bool may_advance(const peer *p) {
    const uint64_t tick = session_tick(&p->session);
    return tick < LAST_TICK && tick < p->referee.agreed + KEPT_TICKS &&
           session_may_advance(&p->session);
}

/* False after a desync. */
static bool play_frame(peer *p) {
    channel_pump(&p->channel);
    read_messages(p);
    session_correct(&p->session);
    while (may_advance(p) && session_tick(&p->session) < first_tick_of(p->me))
        session_advance(&p->session); /* A late joiner catches up as fast as it can. */
    if (may_advance(p)) {
        take_turn(p);
        session_advance(&p->session);
    }
    /* A game would now draw zoe_history_newest. */
    return referee_judge(&p->referee, &p->session, &p->channel);
}

static void report(const peer *p, uint64_t hash) {
    const weather *w = &p->channel.weather;
    printf("%s: %u rollbacks of %u ticks in all; %u datagrams, %u lost, %u reordered; "
           "hash %016" PRIx64 "\n",
           NAMES[p->me], p->session.rollbacks, p->session.ticks_again, w->sent, w->lost,
           w->reordered, hash);
}

bool play_online(int me, udp socket, const options *o, uint64_t *hash) {
    peer *p = calloc(1, sizeof *p);
    if (!p)
        give_up("out of memory");
    p->me = me;
    p->level = level_open();
    p->referee = (referee){.told = SNAPSHOT_TICK, .heard = SNAPSHOT_TICK, .agreed = SNAPSHOT_TICK};
    channel_open(&p->channel, socket, (uint64_t)o->seed * PLAYERS + (uint64_t)me, o->loss_percent,
                 o->patience);
    if (me == HOST)
        start_as_host(p);
    else
        start_as_guest(p, o->faults);

    bool in_step = true;
    while (in_step && p->referee.agreed < LAST_TICK) {
        in_step = play_frame(p);
        if (me == GUEST && o->leave_tick && session_tick(&p->session) >= o->leave_tick)
            give_up("the guest leaves, as it was told to");
    }
    *hash = zoe_world_hash(zoe_history_newest(p->session.history));
    if (in_step)
        report(p, *hash);
    else
        referee_explain(&p->referee, &p->session, &p->channel, &p->level, NAMES[me]);

    channel_close(&p->channel);
    zoe_edits_destroy(p->their_spawns);
    zoe_edits_destroy(p->my_spawns);
    session_close(&p->session);
    level_close(&p->level);
    free(p);
    return in_step;
}
