#include "world/soft/edits.h"

#include "world/body_edits.h"

/* All by vertex, and in the frame of the body as the run found it. */
typedef struct soft_run {
    body body;
    const zoe_shape *like; /* The shape that it is to have at rest, or a pose of that. */
    vec3 *points, *velocities;
    zoe_hold *holds; /* `reserved` is 1 for a vertex that is held. */
    bool stirred;
} soft_run;

dvec3 zoe__nearest_in_bounds(const body *b, dvec3 near) {
    const aabb box = zoe__shape_bounds(b->traits->shape, b->rotation);
    return dv3_add(b->position, v3_min(v3_max(dv3_sub(near, b->position), box.min), box.max));
}

static soft_run *open_run(draft *d, const body *b) {
    const soft_shape *old = soft_of(b->traits->shape);
    const uint32_t count = old->fabric->desc.vertex_count;
    arena *scratch = &d->engine->scratch;
    soft_run *run = ARENA_TAKE(scratch, soft_run, 1);
    const soft_run made = {*b,
                           &old->shape,
                           ARENA_TAKE(scratch, vec3, count),
                           ARENA_TAKE(scratch, vec3, count),
                           ARENA_TAKE(scratch, zoe_hold, count),
                           false};
    if (draft_failed(d))
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        made.points[i] = old->shape.desc.points[i];
        made.velocities[i] = old->velocities ? old->velocities[i] : v3_all(0);
        made.holds[i].reserved = 0;
    }
    for (uint32_t k = 0; k < old->head.hold_count; k++) {
        made.holds[old->holds[k].vertex] = old->holds[k];
        made.holds[old->holds[k].vertex].reserved = 1;
    }
    *run = made;
    d->soft_run_id = b->id;
    return d->soft_run = run;
}

/* `*run` is NULL if memory ran out. */
static zoe_status need_vertex(draft *d, zoe_body_id id, uint32_t vertex, soft_run **run) {
    const body *b = zoe__draft_peek(d, id);
    if (!b || !b->traits->soft || vertex >= b->traits->shape->desc.point_count)
        return b ? ZOE_ERROR_ARGUMENT : ZOE_ERROR_NOT_FOUND;
    *run = d->soft_run ? d->soft_run : open_run(d, b);
    return ZOE_OK;
}

static void fill_pose(draft *d, const soft_run *run, const blank_pose *pose) {
    const uint32_t count = run->like->desc.point_count;
    memcpy(pose->points, run->points, count * sizeof(vec3));
    memcpy(pose->velocities, run->velocities, count * sizeof(vec3));
    const pose_head *old = &soft_of(run->body.traits->shape)->head;
    pose->made->head.rate = old->rate;
    pose->made->head.firm_rate = old->firm_rate;
    zoe_hold *hold = pose->holds;
    for (uint32_t i = 0; i < count; i++) {
        if (!run->holds[i].reserved)
            continue;
        *hold = run->holds[i];
        hold++->reserved = 0;
        const body *holder =
            run->holds[i].body == ZOE_NO_ID ? NULL : zoe__draft_peek(d, run->holds[i].body);
        if (holder)
            reach_holder(pose->made,
                         quat_unrotate(run->body.rotation,
                                       dv3_sub(zoe__nearest_in_bounds(holder, run->body.position),
                                               run->body.position)));
    }
}

static void adopt_pose(draft *d, const soft_run *run, const blank_pose *pose) {
    const rigid_motion gained = run->stirred ? zoe__split_motion(pose) : (rigid_motion){0};
    draft_require(d, zoe__finish_pose(pose->made, soft_of(run->body.traits->shape)));
    const traits *changed =
        draft_failed(d) ? NULL : zoe__draft_traits(d, &run->body.traits->props, &pose->made->shape);
    body *b = draft_failed(d) ? NULL : zoe__draft_touch(d, run->body.id);
    if (!b)
        return;
    zoe__draft_change_traits(d, b->traits, changed);
    b->traits = changed;
    b->marks |= MARK_DISTURBED;
    b->rest_time = 0;
    if (!run->stirred)
        return;
    keep_awake(b);
    set_body_motion(b, v3_add(b->velocity, quat_rotate(b->rotation, gained.velocity)),
                    v3_add(b->spin, quat_rotate(b->rotation, gained.spin)));
}

void zoe__close_soft_edits(draft *d) {
    const soft_run *run = d->soft_run;
    d->soft_run = NULL;
    if (!run || draft_failed(d))
        return;
    uint32_t holds = 0;
    for (uint32_t i = 0; i < run->like->desc.point_count; i++)
        holds += run->holds[i].reserved;
    const blank_pose pose = zoe__begin_pose(d->engine->pool, run->like, holds, 0);
    draft_require(d, pose.made);
    if (!pose.made)
        return;
    fill_pose(d, run, &pose);
    adopt_pose(d, run, &pose);
    zoe_shape_release(&pose.made->shape);
}

/* In the holder's frame, or for a pin in the world's. */
static dvec3 anchor_at(const body *holder, dvec3 point) {
    if (holder)
        point = d3_rotate(quat_inverse(holder->rotation), d3_sub(point, holder->position));
    return (dvec3){min_d(max_d(point.x, -ZOE_MAX_POSITION), ZOE_MAX_POSITION),
                   min_d(max_d(point.y, -ZOE_MAX_POSITION), ZOE_MAX_POSITION),
                   min_d(max_d(point.z, -ZOE_MAX_POSITION), ZOE_MAX_POSITION)};
}

zoe_status zoe__hold_vertex(draft *d, edit_job *job) {
    const uint32_t vertex = job->value->hold.vertex;
    const zoe_body_id id = job->value->hold.body;
    const body *holder = id == ZOE_NO_ID ? NULL : zoe__draft_peek(d, id);
    if (id != ZOE_NO_ID && (!holder || holder->traits->soft)) {
        job->culprit = id;
        return holder ? ZOE_ERROR_ARGUMENT : ZOE_ERROR_NOT_FOUND;
    }
    soft_run *run = NULL;
    TRY(need_vertex(d, job->id, vertex, &run));
    if (!run)
        return ZOE_OK;
    const dvec3 point =
        d3_add(run->body.position, d3_rotate(run->body.rotation, d3(run->points[vertex])));
    run->holds[vertex] = (zoe_hold){id, anchor_at(holder, point), vertex, 1};
    if (holder && holder->traits->pushed)
        zoe__draft_wake(d, id);
    return ZOE_OK;
}

zoe_status zoe__release_vertex(draft *d, edit_job *job) {
    soft_run *run = NULL;
    TRY(need_vertex(d, job->id, job->value->push.vertex, &run));
    if (run)
        run->holds[job->value->push.vertex].reserved = 0;
    return ZOE_OK;
}

zoe_status zoe__push_vertex(draft *d, edit_job *job) {
    const uint32_t vertex = job->value->push.vertex;
    soft_run *run = NULL;
    TRY(need_vertex(d, job->id, vertex, &run));
    if (!run)
        return ZOE_OK;
    const traits *kind = run->body.traits;
    const vec3 gain = capped(
        v3_scale(quat_unrotate(run->body.rotation, job->value->push.impulse), kind->inverse_mass),
        ZOE_MAX_SPEED);
    run->velocities[vertex] = capped(
        v3_step(run->velocities[vertex], gain, 1 / soft_of(kind->shape)->fabric->shares[vertex]),
        ZOE_MAX_SPEED);
    run->stirred = true;
    return ZOE_OK;
}

zoe_status zoe__move_vertex(draft *d, edit_job *job) {
    const uint32_t vertex = job->value->place.vertex;
    const dvec3 position = job->value->place.position;
    soft_run *run = NULL;
    TRY(need_vertex(d, job->id, vertex, &run));
    if (!run)
        return ZOE_OK;
    zoe_hold *hold = &run->holds[vertex];
    if (hold->reserved)
        hold->anchor =
            anchor_at(hold->body == ZOE_NO_ID ? NULL : zoe__draft_peek(d, hold->body), position);
    else
        run->points[vertex] = capped(d3_round(anchor_at(&run->body, position)), ZOE_MAX_SIZE);
    run->stirred = true;
    return ZOE_OK;
}

zoe_status zoe__set_shape(draft *d, edit_job *job) {
    const body *b = zoe__draft_peek(d, job->id);
    if (b && b->traits->soft != is_soft(job->shape))
        return ZOE_ERROR_ARGUMENT;
    if (!b || !b->traits->soft ||
        b->traits->shape->desc.point_count != job->shape->desc.point_count)
        return zoe__edit_body(d, job);
    TRY(zoe__check_props_suit(&b->traits->props, job->shape));
    soft_run *run = open_run(d, b);
    if (run) {
        run->like = job->shape;
        run->stirred = true;
    }
    zoe__close_soft_edits(d);
    return ZOE_OK;
}
