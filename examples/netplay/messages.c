#include "messages.h"

#include "give_up.h"

#include <stdio.h>
#include <string.h>

enum {
    GAME_VERSION = 1 /* Raise it with any change to the step or to a message. */
};

typedef struct hello {
    uint32_t game_version, physics_revision;
    char library[16];
    uint64_t level_hash;
} hello;

static message await(channel *c, message_kind kind) {
    for (message m;;) {
        if (!channel_peek(c, &m))
            channel_pump(c);
        else if (m.kind == kind)
            return m;
        else
            channel_pop(c, &m);
    }
}

/* Returns the rest of the message. */
static message read_head(message m, void *head, size_t size) {
    if (m.size < size)
        give_up("the peer's message is cut short");
    memcpy(head, m.bytes, size);
    return (message){m.kind, m.bytes + size, m.size - size};
}

static zoe_save_desc without_shapes(void) {
    zoe_save_desc desc = ZOE_SAVE_DESC_INIT;
    desc.omit_all = 1;
    return desc;
}

static zoe_load_desc with_shapes(const level *l) {
    zoe_load_desc desc = ZOE_LOAD_DESC_INIT;
    desc.shapes = (const zoe_shape *const *)l->shapes;
    desc.shape_count = SHAPES;
    return desc;
}

void greet(channel *c, const level *l) {
    hello ours = {.game_version = GAME_VERSION,
                  .physics_revision = zoe_physics_revision(),
                  .level_hash = zoe_world_hash(l->world)};
    snprintf(ours.library, sizeof ours.library, "%s", zoe_version());
    channel_send(c, HELLO, &ours, sizeof ours, NULL, 0);
    const message m = await(c, HELLO);
    hello theirs;
    read_head(m, &theirs, sizeof theirs);
    channel_pop(c, &m);
    const char *odd = theirs.game_version != ours.game_version           ? "version of the game"
                      : theirs.physics_revision != ours.physics_revision ? "physics revision"
                      : memcmp(theirs.library, ours.library, sizeof ours.library) != 0
                          ? "version of Zoetrope"
                      : theirs.level_hash != ours.level_hash ? "level"
                                                             : NULL;
    if (odd) {
        channel_close(c); /* So that the peer learns why, too. */
        give_up("the peer has another %s", odd);
    }
}

size_t send_moment(channel *c, const level *l, const zoe_history *history, uint64_t tick) {
    const zoe_save_desc desc = without_shapes();
    zoe_bytes *bytes = NULL;
    check(zoe_world_save(l->engine, zoe_history_world(history, tick), &desc, &bytes));
    const size_t size = zoe_bytes_size(bytes);
    channel_send(c, MOMENT, zoe_history_state(history, tick), sizeof(game_state),
                 zoe_bytes_data(bytes), size);
    zoe_bytes_destroy(bytes);
    return size;
}

zoe_world *await_moment(channel *c, const level *l, game_state *state) {
    const message m = await(c, MOMENT);
    const message rest = read_head(m, state, sizeof *state);
    const zoe_load_desc desc = with_shapes(l);
    zoe_world *world = NULL;
    check(zoe_world_load(l->engine, rest.bytes, rest.size, &desc, &world, NULL));
    channel_pop(c, &m);
    return world;
}

void send_turn(channel *c, const level *l, controls held, const zoe_edits *spawns) {
    const zoe_save_desc desc = without_shapes();
    zoe_bytes *bytes = NULL;
    check(zoe_edits_save(l->engine, spawns, &desc, &bytes));
    channel_send(c, TURN, &held, sizeof held, zoe_bytes_data(bytes), zoe_bytes_size(bytes));
    zoe_bytes_destroy(bytes);
}

controls read_turn(message m, const level *l, zoe_edits *spawns) {
    controls held;
    const message rest = read_head(m, &held, sizeof held);
    const zoe_load_desc desc = with_shapes(l);
    check(zoe_edits_load(l->engine, rest.bytes, rest.size, &desc, spawns));
    return held;
}

void send_digest(channel *c, digest d) {
    channel_send(c, DIGEST, &d, sizeof d, NULL, 0);
}

digest read_digest(message m) {
    digest d;
    read_head(m, &d, sizeof d);
    return d;
}
