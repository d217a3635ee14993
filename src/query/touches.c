#include "query/touches.h"

#include "base/invariant.h"

void zoe__note_touch(touch_log *log, zoe_touch_kind kind, const obstacle *met) {
    if (!met->body)
        return;
    const zoe_touch noted = {met->body->id, met->point, met->normal, kind, 0, 0};
    zoe_touch *items = log->items;
    uint32_t at = 0;
    while (at < log->count && (items[at].body < noted.body ||
                               (items[at].body == noted.body && items[at].kind < noted.kind)))
        at++;
    if (at == log->count || items[at].body != noted.body || items[at].kind != noted.kind) {
        ASSERT(log->count < MOST_TOUCHES);
        for (uint32_t i = log->count++; i > at; i--)
            items[i] = items[i - 1];
    }
    items[at] = noted;
}

void zoe__note_stride(touch_log *log, const capsule *c, const stride *s) {
    for (uint32_t i = 0; i < s->met_count; i++)
        note_obstacle(log, c, &s->met[i]);
    zoe__note_touch(log, ZOE_TOUCH_GROUND, &s->ground);
}

/* Sums the contacts with one partner, from `*next` on, at the place of the hardest. */
static zoe_touch sum_blows(const contact_list *blows, size_t *next) {
    const zoe_contact *hardest = &blows->items[*next];
    float impulse = 0;
    for (; *next < blows->count && blows->items[*next].other == hardest->other; ++*next) {
        const zoe_contact *one = &blows->items[*next];
        impulse += one->impulse;
        hardest = one->impulse > hardest->impulse ? one : hardest;
    }
    return (zoe_touch){.body = hardest->other,
                       .point = hardest->point,
                       .normal = v3_neg(hardest->normal),
                       .kind = ZOE_TOUCH_BLOW,
                       .impulse = impulse};
}

size_t zoe__list_touches(const touch_log *log, const zoe_world *world, const contact_list *blows,
                         zoe_touch *touches, size_t capacity) {
    size_t count = 0;
    uint32_t logged = 0;
    for (size_t next = 0; logged < log->count || next < blows->count;) {
        zoe_touch touch;
        if (next == blows->count ||
            (logged < log->count && log->items[logged].body <= blows->items[next].other)) {
            touch = log->items[logged++];
        } else {
            touch = sum_blows(blows, &next);
            const body *giver = zoe__world_find(world, touch.body, NULL);
            if (touch.impulse <= 0 || !giver || body_is_static(giver))
                continue;
        }
        if (count < capacity)
            touches[count] = touch;
        count++;
    }
    return count;
}
