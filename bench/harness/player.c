#include "harness/player.h"

/* Each plays half of a turn's ticks first: the second to play one finds its branches learnt. */
enum {
    TURN_TICKS = 12,
    LEAD_TICKS = TURN_TICKS / 2
};

void play_until(player *p, uint64_t tick) {
    while (p->sum.ticks < tick && p->status == ZOE_OK) {
        p->status = zoe_advance(p->engine, &p->world, NULL);
        count_tick(p->engine, &p->sum);
    }
}

void dismiss_player(player *p) {
    zoe_world_release(p->world);
    zoe_engine_destroy(p->engine);
}

bool turn_is_over(uint64_t tick, uint64_t end) {
    return tick == end || tick % TURN_TICKS == LEAD_TICKS;
}

uint64_t end_of_reply(uint64_t tick, uint64_t end) {
    return tick + LEAD_TICKS < end ? tick + LEAD_TICKS : end;
}
