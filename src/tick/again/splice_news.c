/* Which timeline each event and each range of a spliced world comes from. The edits' own events are
 * in the draft already. */
#include "tick/again/splice.h"

static bool holds_contact(draft *d, zoe_body_id owner, zoe_body_id partner) {
    const body *b = zoe__draft_peek(d, owner);
    for (uint32_t i = 0; b && i < b->contact_count; i++)
        if (b->contacts[i].partner == partner)
            return true;
    return false;
}

/* Whether it is for a run of the dirty bodies to raise. */
static bool is_dirty_event(const timelines *of, const dirty_ids *dirty, const zoe_event *event) {
    if (event->kind == ZOE_EVENT_JOINT_BROKEN)
        return has_id(dirty->joints, event->a);
    bool a = has_id(dirty->bodies, event->a);
    bool b = has_id(dirty->bodies, event->b);
    /* A clean body ends its own old contact with one that is now far away, or gone. */
    if (event->kind == ZOE_EVENT_CONTACT_END && a != b)
        return !holds_contact(of->then, a ? event->b : event->a, a ? event->a : event->b);
    return a || b;
}

static bool has_same_key(const zoe_event *x, const zoe_event *y) {
    return x->a == y->a && x->b == y->b && x->kind == y->kind;
}

static void splice_events(const timelines *of, const dirty_ids *dirty, const zoe_world *ran) {
    const zoe_world *ended = of->ended;
    const zoe_world *edited = of->then->world;
    zoe__draft_publish_events(of->then, NULL, 0);
    uint32_t ran_count = ran ? ran->event_count : 0;
    zoe_event *kept =
        ARENA_TAKE(&of->now->engine->scratch, zoe_event, (size_t)ended->event_count + ran_count);
    if (!kept)
        return;
    uint32_t count = 0;
    /* Those of the old edits are among those of the old tick, in the same order. */
    for (uint32_t i = 0, edit = 0; i < ended->event_count; i++) {
        if (edit < edited->event_count && has_same_key(&ended->events[i], &edited->events[edit]))
            edit++;
        else if (!is_dirty_event(of, dirty, &ended->events[i]))
            kept[count++] = ended->events[i];
    }
    for (uint32_t i = 0; i < ran_count; i++)
        if (is_dirty_event(of, dirty, &ran->events[i]))
            kept[count++] = ran->events[i];
    zoe__draft_publish_events(of->now, kept, count);
}

static void keep_ranges(draft *d, const tick_origin *from, id_list dirty, bool wanted) {
    for (uint32_t i = 0; i < from->count; i++)
        if (has_id(dirty, from->ranges[i].id) == wanted)
            list_add(&d->engine->scratch, &d->ranges, &from->ranges[i], sizeof(body_range));
}

void zoe__splice_news(const timelines *of, const dirty_ids *dirty, const zoe_world *ran) {
    splice_events(of, dirty, ran);
    keep_ranges(of->now, &of->ended->origin, dirty->bodies, false);
    if (ran)
        keep_ranges(of->now, &ran->origin, dirty->bodies, true);
}
