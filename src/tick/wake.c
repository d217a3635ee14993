/* Waking the islands that awake bodies touch, so that the other phases see only awake bodies and
 * ones that nothing can push. */
#include "base/error.h"
#include "tick/collect.h"
#include "tick/reach.h"

static void note_found(void *context, const manifold *found) {
    (void)found;
    *(bool *)context = true;
}

static bool can_wake(const tick *t, const body *b) {
    return b->traits->pushed || b->marks & MARK_DISTURBED ||
           !quad_is_zero(starting_velocity(t, b)) || !quad_is_zero(starting_spin(t, b));
}

/* The same test as make contacts will apply, or two islands could wake each other for ever. */
static bool would_touch(const tick *t, reaching mover, const body *sleeper) {
    reach r = zoe__reach_of(t, sleeper);
    bool owns = mover.body->traits->pushed && mover.body->id < sleeper->id;
    reaching a = owns ? mover : (reaching){sleeper, &r};
    reaching b = owns ? (reaching){sleeper, &r} : mover;
    bool found = false;
    if (may_collide(a, b)) {
        shape_pair pair = pair_shapes(a, b);
        zoe__find_manifolds(&pair, note_found, &found);
    }
    return found;
}

static void find_touched(const tick *t, uint32_t first, uint32_t end, event_sink *sink) {
    const tree_node *sleepers = t->draft->world->places[RESTING_SLEEPER];
    tree_walk walk;
    for (uint32_t i = first; i < end; i++) {
        reaching mover = {&t->bodies[i], &t->reach[i]};
        aabb bounds = aabb_of_bounds(reach_bounds(t, i));
        walk_start(&walk, can_wake(t, mover.body) ? sleepers : NULL);
        for (const tree_leaf *leaf = walk_next(&walk, &bounds); leaf;
             leaf = walk_next(&walk, &bounds))
            if (would_touch(t, mover, &resting_of(leaf)->body))
                sink_add(sink, event_of(ZOE_EVENT_WAKE, leaf->minor, ZOE_NO_ID));
    }
}

zoe_status zoe__wake_touched(tick *t) {
    if (!t->draft->world->places[RESTING_SLEEPER])
        return ZOE_OK;
    event_sink touched = zoe__collect(t, find_touched);
    for (uint32_t i = 0; i < touched.count; i++)
        zoe__draft_wake(t->draft, touched.events[i].a);
    TRY(zoe__draft_merge(t->draft));
    if (touched.count == 0)
        return ZOE_OK;
    zoe__tick_start(t, t->draft);
    return zoe__find_reach(t);
}
