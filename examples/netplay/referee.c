#include "referee.h"

#include "give_up.h"

#include <inttypes.h>
#include <string.h>

/* FNV-1a. */
static uint64_t hash_bytes(const uint8_t *bytes, size_t size) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ bytes[i]) * UINT64_C(0x100000001B3);
    return hash;
}

static digest digest_at(const zoe_history *history, uint64_t tick) {
    return (digest){zoe_world_hash(zoe_history_world(history, tick)),
                    hash_bytes(zoe_history_state(history, tick), sizeof(game_state))};
}

void referee_hear(referee *r, digest theirs) {
    if (r->heard - r->agreed == RING)
        give_up("the peer's digests are too far ahead");
    r->theirs[++r->heard % RING] = theirs;
}

bool referee_judge(referee *r, const session *s, channel *c) {
    while (r->told < session_confirmed(s))
        send_digest(c, digest_at(s->history, ++r->told));
    for (; r->agreed < r->told && r->agreed < r->heard; r->agreed++) {
        const digest ours = digest_at(s->history, r->agreed + 1);
        if (memcmp(&ours, &r->theirs[(r->agreed + 1) % RING], sizeof ours) != 0)
            return false;
    }
    return true;
}

static size_t first_odd_byte(const uint8_t *a, const uint8_t *b, size_t size) {
    size_t at = 0;
    while (at < size && a[at] == b[at])
        at++;
    return at;
}

void referee_explain(const referee *r, const session *s, channel *c, const level *l,
                     const char *name) {
    const uint64_t tick = r->agreed + 1;
    send_moment(c, l, s->history, tick);
    game_state their_state;
    zoe_world *theirs = await_moment(c, l, &their_state);
    zoe_difference first;
    size_t count = 0;
    check(zoe_world_diff(zoe_history_world(s->history, tick), theirs, &first, 1, &count));
    if (count > 0)
        printf("%s: desync at tick %" PRIu64 ": %s %" PRIu64 ": %s is %s here and %s there\n", name,
               tick, zoe_subject_name(first.subject), first.id, first.field, first.a, first.b);
    const size_t at = first_odd_byte(zoe_history_state(s->history, tick),
                                     (const uint8_t *)&their_state, sizeof their_state);
    if (at < sizeof their_state)
        printf("%s: desync at tick %" PRIu64 ": byte %zu of the game's state\n", name, tick, at);
    zoe_world_release(theirs);
}
