#include "tick/broad/wake.h"

#include "base/error.h"
#include "geometry/pieces.h"
#include "geometry/soft/soft_shape.h"
#include "tick/broad/one_way.h"
#include "tick/broad/wheel_tests.h"
#include "tick/common/crowding.h"
#include "tick/common/vehicle_constants.h"

typedef struct wake_job {
    const step_laws *laws;
    const body_set *bodies;
    const bounds_set *bounds;
} wake_job;

typedef struct touch_test {
    const body *a, *b;
    bool found;
} touch_test;

static void note_found(void *context, const manifold *found) {
    touch_test *test = context;
    test->found |= !(test->a->traits->one_way || test->b->traits->one_way) ||
                   !zoe__passes_through(test->a, test->b, found, NULL, 0);
}

static bool is_moving(const step_laws *laws, const body *b) {
    return !quad_is_zero(starting_velocity(laws, b)) || !quad_is_zero(starting_spin(laws, b));
}

static bool can_wake(const step_laws *laws, const body *b) {
    if (b->traits->sensor && !b->traits->fluid)
        return false;
    if (b->traits->pushed)
        return true;
    /* It goes along in the inner ticks of any island, however far away, and those must not count.
     */
    return laws->inner_level == 0 && (b->marks & MARK_DISTURBED || is_moving(laws, b));
}

static bool would_bear_wheels(const body_set *bodies, swept_body chassis, swept_body ground) {
    const vehicle *v = vehicle_of(bodies, chassis.body);
    if (!v || !may_bear_wheels(chassis, ground))
        return false;
    for (uint32_t k = 0; k < wheel_count(v); k++) {
        const disc wheel = disc_of(chassis.body, v, k);
        const wheel_state *now = &v->wheels[k];
        disc_hit hit = {.drop = now->ground == ZOE_NO_ID
                                    ? furthest_drop(chassis, ground, &wheel, now->length)
                                    : now->length - WAKING_LIFT * wheel.radius};
        if (lands_on(&wheel, ground.body, &hit))
            return true;
    }
    return false;
}

static bool hangs_from(const body *b, const body *holder) {
    const soft_shape *soft = b->traits->soft ? soft_of(b->traits->shape) : NULL;
    for (uint32_t k = 0; soft && k < soft->head.hold_count; k++)
        if (soft->holds[k].body == holder->id)
            return true;
    return false;
}

/* No more than joins them in one group, which sleeps as one. */
static bool would_stir(swept_body a, swept_body b) {
    if (hangs_from(a.body, b.body) || hangs_from(b.body, a.body))
        return true;
    const float reach = travel_length(a.bounds) + spin_travel(a.bounds) + travel_length(b.bounds) +
                        spin_travel(b.bounds);
    const zoe_shape *shapes[] = {a.body->traits->shape, b.body->traits->shape};
    const float thickness = soft_of(shapes[!is_soft(shapes[0])])->fabric->desc.thickness;
    return may_meet_softly(a, b) && (!can_touch(shapes[0], shapes[1]) ||
                                     zoe__bodies_are_near(a.body, b.body, reach + thickness));
}

/* The same test as make contacts will apply, or two islands could wake each other for ever. */
static bool would_touch(const wake_job *w, swept_body mover, const body *sleeper) {
    /* Or the level that it was spawned with would wake it. */
    if (started_asleep(sleeper) && !mover.body->traits->pushed && !is_moving(w->laws, mover.body))
        return false;
    swept_bounds r = zoe__sweep_body(w->laws, sleeper);
    if (mover.body->traits->soft || sleeper->traits->soft)
        return would_stir(mover, (swept_body){sleeper, &r});
    if (mover.body->traits->fluid)
        return filters_meet(mover.body->traits, sleeper->traits) &&
               extents_meet(mover, (swept_body){sleeper, &r}) &&
               zoe__bodies_are_near(mover.body, sleeper, 0);
    bool owns = mover.body->traits->pushed && mover.body->id < sleeper->id;
    swept_body a = owns ? mover : (swept_body){sleeper, &r};
    swept_body b = owns ? (swept_body){sleeper, &r} : mover;
    touch_test test = {a.body, b.body, false};
    if (may_collide(a, b)) {
        shape_pair pair = pair_shapes(a, b);
        zoe__find_manifolds(&pair, note_found, &test);
    }
    return test.found || would_bear_wheels(w->bodies, a, b) || would_bear_wheels(w->bodies, b, a);
}

static void find_touched(const void *job, uint32_t first, uint32_t end, event_sink *sink) {
    const wake_job *w = job;
    const tree_node *sleepers = w->bodies->places[RESTING_SLEEPER];
    tree_walk walk;
    for (uint32_t i = first; i < end; i++) {
        swept_body mover = {&w->bodies->awake[i], &w->bounds->items[i]};
        aabb bounds = aabb_of_bounds(world_bounds(mover));
        walk_start(&walk, can_wake(w->laws, mover.body) ? sleepers : NULL);
        for (const tree_leaf *leaf = walk_next(&walk, &bounds); leaf;
             leaf = walk_next(&walk, &bounds))
            if (would_touch(w, mover, &resting_of(leaf)->body))
                sink_add(sink, event_of(ZOE_EVENT_WAKE, leaf->minor, ZOE_NO_ID));
    }
}

zoe_status zoe__find_touched_sleepers(const workspace *work, const step_laws *laws,
                                      const body_set *bodies, const bounds_set *bounds,
                                      event_sink *touched) {
    *touched = (event_sink){0};
    if (!bodies->places[RESTING_SLEEPER])
        return ZOE_OK;
    /* Each would be a contact, if only of two particles. */
    uint64_t most =
        PARTICLE_CONTACTS_PER_CONTACT * most_contacts(bodies->count + bodies->resting_count);
    return zoe__collect(work, bodies->count, find_touched, &(wake_job){laws, bodies, bounds}, most,
                        touched);
}

static zoe_body_id id_of_event(const void *events, uint32_t index) {
    return ((const zoe_event *)events)[index].a;
}

zoe_status zoe__wake_sleepers(const event_sink *touched, draft *d) {
    zoe__draft_wake_each(d, id_of_event, touched->events, touched->count);
    return zoe__draft_merge(d);
}
