#include "tick/publish/rest.h"

#include "world/draft_joints.h"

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

void zoe__lay_to_rest(const workspace *work, const tick_outcome *outcome, draft *d) {
    uint32_t count = outcome->step->moved.count;
    /* Going backwards, each root's entry holds the member after the present one. */
    uint32_t *following = TAKE(work, uint32_t, count);
    uint32_t *next = TAKE(work, uint32_t, count);
    if (draft_failed(d))
        return;
    uint32_t resting = 0;
    for (uint32_t i = 0; i < count; i++) {
        following[i] = i;
        resting += island_sleeps(outcome, i);
    }
    list_reserve(work->scratch, &d->events, resting, sizeof(zoe_event));
    for (uint32_t i = count; i-- > 0;) {
        next[i] = following[island_of(&outcome->step->islands, i)];
        following[island_of(&outcome->step->islands, i)] = i;
    }
    for (uint32_t i = 0; i < count && !draft_failed(d); i++) {
        body *b = &d->own[i];
        if (!comes_to_rest(outcome, i))
            continue;
        if (!body_is_static(b))
            draft_report(d, event_of(ZOE_EVENT_SLEEP, b->id, ZOE_NO_ID));
        b->velocity = b->spin = v3_all(0);
        b->rest_time = b->trend = b->trend_time = 0;
        b->marks = 0;
        draft_require(d, zoe__world_rest(d->world, b, d->own[next[i]].id));
        zoe__draft_remove(d, b);
    }
}
