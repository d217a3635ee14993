#include "tick/publish/rest.h"

#include "base/sort.h"
#include "world/draft_joints.h"
#include "world/resting.h"

static bool comes_to_rest(const tick_outcome *outcome, uint32_t index) {
    return body_is_static(&outcome->step->moved.bodies[index]) || island_sleeps(outcome, index);
}

static void break_joint(const step_laws *laws, const joint *j, draft *d) {
    const joint_spec *spec = &j->record->spec;
    const body *b = zoe__draft_peek(d, spec->bodies[1]);
    zoe_event event = event_of(ZOE_EVENT_JOINT_BROKEN, j->id, ZOE_NO_ID);
    event.point = dv3_add(b->position, quat_rotate(b->rotation, spec->anchors[1]));
    double force = v3_great_length(j->state.force);
    event.normal = force > 0 ? v3_scale(j->state.force, (float)(1 / force)) : v3_all(0);
    event.impulse = (float)force * laws->dt;
    draft_report(d, event);
    zoe__draft_remove_joint(d, j->id);
}

void zoe__retire_joints(const tick_outcome *outcome, draft *d) {
    const joint_links *joints = &outcome->step->joints;
    for (uint32_t i = 0; i < joints->count && !draft_failed(d); i++) {
        const joint *j = &joints->joints[i];
        uint32_t owner = joints->owners[i];
        bool suspect = joints->links[i].breakable &&
                       notes_at(outcome->step->solved.notes, owner) & SOLVED_BROKEN;
        bool rests = owner == NO_INDEX || comes_to_rest(outcome, owner);
        /* A lost body has taken its joints with it. */
        if (!(suspect || rests) || !joint_record_of(&d->world->joints, j->id))
            continue;
        if (suspect && is_overloaded(j))
            break_joint(outcome->laws, j, d);
        else if (rests)
            zoe__draft_rest_joint(d, j);
    }
}

enum {
    FALLS_ASLEEP,
    IS_STATIC,
    FATES
};

typedef struct laying {
    const tick_outcome *outcome;
    body *bodies;
    uint32_t *fates; /* By body; NO_INDEX for one that stays awake. */
    groups resting;  /* By fate. */
    notice *news;
} laying;

static void find_fates(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const laying l = *(const laying *)job;
    for (uint32_t i = first; i < end; i++) {
        body *b = &l.bodies[i];
        l.fates[i] = body_is_static(b)             ? IS_STATIC
                     : island_sleeps(l.outcome, i) ? FALLS_ASLEEP
                                                   : NO_INDEX;
        if (l.fates[i] == NO_INDEX)
            continue;
        b->velocity = b->spin = v3_all(0);
        b->rest_time = b->trend = b->trend_time = 0;
        b->marks = 0;
    }
}

/* The body of the island after each resting one, in a ring. NULL if memory ran out. */
static const uint32_t *link_rings(const workspace *work, const laying *l) {
    const island_set *islands = &l->outcome->step->islands;
    const uint32_t *picks = l->resting.order;
    uint32_t count = l->resting.start[FATES];
    uint32_t *next = TAKE(work, uint32_t, count);
    /* Going backwards, each root's entry holds the member after the present one. */
    uint32_t *following = TAKE(work, uint32_t, l->outcome->step->moved.count);
    if (!following)
        return NULL;
    for (uint32_t k = 0; k < count; k++)
        following[picks[k]] = picks[k];
    for (uint32_t k = count; k-- > 0;) {
        uint32_t root = island_of(islands, picks[k]);
        next[k] = following[root];
        following[root] = picks[k];
    }
    return next;
}

static void bury(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const laying l = *(const laying *)job;
    for (uint32_t k = first; k < end; k++) {
        body *b = &l.bodies[l.resting.order[k]];
        b->marks = MARK_DEAD;
        if (k < l.resting.start[IS_STATIC])
            l.news[k] = (notice){b->id, ZOE_EVENT_SLEEP};
    }
}

void zoe__lay_to_rest(const workspace *work, const tick_outcome *outcome, draft *d) {
    uint32_t awake = outcome->step->moved.count;
    laying l = {.outcome = outcome, .bodies = d->own, .fates = TAKE(work, uint32_t, awake)};
    if (!l.fates)
        return;
    zoe__pmap(work->team, awake, LIGHT_GRAIN, find_fates, &l);
    draft_require(d, zoe__group_by(work->engine, work->scratch, l.fates, awake, FATES, &l.resting));
    const uint32_t *next = draft_failed(d) ? NULL : link_rings(work, &l);
    if (!next)
        return;
    uint32_t count = l.resting.start[FATES];
    zoe__world_rest_many(work->engine, d->world, (resters){d->own, l.resting.order, next, count});
    l.news = list_extend(work->scratch, &d->notices, l.resting.start[IS_STATIC], sizeof *l.news);
    if (draft_failed(d))
        return;
    zoe__draft_remove_many(d, l.resting.order, count);
    zoe__pmap(work->team, count, LIGHT_GRAIN, bury, &l);
}
