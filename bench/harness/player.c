#include "harness/player.h"

/* Each plays half of a turn's ticks first: the second to play one finds its branches learnt. */
enum {
    TURN_TICKS = 12,
    LEAD_TICKS = TURN_TICKS / 2
};

zoe_status play_tick(zoe_engine *engine, const zoe_scene *script, zoe_world **world) {
    const zoe_edits *due = zoe_scene_edits(script, zoe_world_tick_count(*world));
    zoe_world *next = NULL;
    zoe_status status = zoe_tick(engine, *world, due, &next);
    if (status == ZOE_OK) {
        zoe_world_release(*world);
        *world = next;
    }
    return status;
}

void play_until(player *p, uint64_t tick) {
    while (p->sum.ticks < tick && p->status == ZOE_OK) {
        p->status = play_tick(p->engine, p->script, &p->world);
        count_tick(p->engine, &p->sum);
    }
}

void dismiss_player(player *p) {
    zoe_scene_destroy(p->script);
    zoe_world_release(p->world);
    zoe_engine_destroy(p->engine);
}

bool turn_is_over(uint64_t tick, uint64_t end) {
    return tick == end || tick % TURN_TICKS == LEAD_TICKS;
}

uint64_t end_of_reply(uint64_t tick, uint64_t end) {
    return tick + LEAD_TICKS < end ? tick + LEAD_TICKS : end;
}
