/* Gathering answers. A list is kept as a heap in the caller's own array, with its last item on top,
 * so it needs no memory and holds the same items whatever order they came in. */
#include "query/question.h"

#include "base/sort.h"

#include <string.h>

static bool hit_precedes(const void *first, const void *second) {
    const zoe_hit *a = first;
    const zoe_hit *b = second;
    return a->distance != b->distance ? a->distance < b->distance : a->body < b->body;
}

static bool id_precedes(const void *first, const void *second) {
    return *(const zoe_body_id *)first < *(const zoe_body_id *)second;
}

static void search_all(const scope *in, const question *q, visit_fn visit, void *context) {
    bvh_probe probe = q->probe;
    probe.most = probe_limit(q, q->max_distance);
    zoe__search(in, &probe, visit, context);
}

typedef struct closest {
    const question *q;
    zoe_hit best;
} closest;

static float visit_closest(void *context, const body *found) {
    closest *c = context;
    zoe_hit hit;
    if (c->q->ask(c->q, found, c->best.distance, &hit) && hit_precedes(&hit, &c->best)) {
        c->best = hit;
        if (c->q->any)
            return -1;
    }
    return probe_limit(c->q, c->best.distance);
}

void zoe__gather_closest(const scope *in, const question *q, zoe_hit *hit) {
    closest c = {q, {.body = ZOE_NO_ID, .distance = q->max_distance}};
    search_all(in, q, visit_closest, &c);
    *hit = c.best;
    if (hit->body == ZOE_NO_ID)
        hit->distance = 0;
}

bool zoe__gather_any(const scope *in, const question *q) {
    question hasty = *q;
    hasty.any = true;
    zoe_hit hit;
    zoe__gather_closest(in, &hasty, &hit);
    return hit.body != ZOE_NO_ID;
}

/* An item is the first `size` bytes of a hit: all of it, or only its body. */
typedef struct heap {
    const question *q;
    char *items;
    size_t size, capacity;
    precedes_fn precedes;
    size_t seen;
} heap;

static char *item_at(const heap *h, size_t index) {
    return h->items + index * h->size;
}

/* Puts `item` in place of the top of a heap of `count`. */
static void sink(const heap *h, size_t count, const void *item) {
    size_t at = 0;
    for (size_t child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && h->precedes(item_at(h, child), item_at(h, child + 1));
        if (!h->precedes(item, item_at(h, child)))
            break;
        memcpy(item_at(h, at), item_at(h, child), h->size);
        at = child;
    }
    memcpy(item_at(h, at), item, h->size);
}

static void keep(heap *h, const void *item) {
    size_t at = h->seen++;
    if (at < h->capacity) {
        for (; at > 0 && h->precedes(item_at(h, (at - 1) / 2), item); at = (at - 1) / 2)
            memcpy(item_at(h, at), item_at(h, (at - 1) / 2), h->size);
        memcpy(item_at(h, at), item, h->size);
    } else if (h->capacity > 0 && h->precedes(item, h->items)) {
        sink(h, h->capacity, item);
    }
}

static float visit_listing(void *context, const body *found) {
    heap *h = context;
    zoe_hit hit;
    if (h->q->ask(h->q, found, h->q->max_distance, &hit))
        keep(h, &hit);
    return probe_limit(h->q, h->q->max_distance);
}

static size_t gather_list(const scope *in, heap *h) {
    search_all(in, h->q, visit_listing, h);
    for (size_t left = h->seen < h->capacity ? h->seen : h->capacity; left-- > 1;) {
        zoe_hit moved;
        memcpy(&moved, item_at(h, left), h->size);
        memcpy(item_at(h, left), h->items, h->size);
        sink(h, left, &moved);
    }
    return h->seen;
}

size_t zoe__gather_hits(const scope *in, const question *q, zoe_hit *hits, size_t capacity) {
    return gather_list(in, &(heap){q, (char *)hits, sizeof *hits, capacity, hit_precedes, 0});
}

size_t zoe__gather_ids(const scope *in, const question *q, zoe_body_id *ids, size_t capacity) {
    return gather_list(in, &(heap){q, (char *)ids, sizeof *ids, capacity, id_precedes, 0});
}
