/* Giving a draft's world its events, in order. */
#include "base/key_sort.h"
#include "world/draft.h"

enum {
    GRAIN = 2048
};

/* Its events are numbered through the three arrays. */
typedef struct publication {
    const zoe_event *given, *reported;
    const notice *notices;
    uint32_t given_count, reported_count;
    const sort_key *order;
    zoe_event *out;
} publication;

ALWAYS_INLINE zoe_event event_at(const publication *p, uint32_t index) {
    if (index < p->given_count)
        return p->given[index];
    index -= p->given_count;
    if (index < p->reported_count)
        return p->reported[index];
    const notice *brief = &p->notices[index - p->reported_count];
    return event_of(brief->kind, brief->id, ZOE_NO_ID);
}

static sort_key key_of_event(const void *job, uint32_t index) {
    const zoe_event event = event_at(job, index);
    return (sort_key){.major = event.a, .minor = event.b, .rank = event.kind};
}

static void copy_events(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const publication p = *(const publication *)job;
    for (uint32_t i = first; i < end; i++)
        p.out[i] = event_at(&p, p.order[i].index);
}

void zoe__draft_publish_events(draft *d, const zoe_event *given, uint32_t count) {
    uint32_t total = count + d->events.count + d->notices.count;
    if (total == 0)
        return;
    publication p = {.given = given,
                     .reported = d->events.items,
                     .notices = d->notices.items,
                     .given_count = count,
                     .reported_count = d->events.count};
    p.order = zoe__sort_keys(d->engine, total, key_of_event, &p);
    p.out =
        p.order ? zoe__buffer_take(d->engine->pool, BUFFER_EVENTS, total * sizeof *p.out) : NULL;
    draft_require(d, p.out);
    if (!p.out)
        return;
    d->world->events = p.out;
    d->world->event_count = total;
    zoe__pmap(&d->engine->team, total, GRAIN, copy_events, &p);
}
