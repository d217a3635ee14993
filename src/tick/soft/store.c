/* From the solver's arrays to new poses and new bodies. */
#include "tick/finish/sleep_timers.h"
#include "tick/soft/group.h"
#include "world/body_edits.h"
#include "world/soft/edits.h"

typedef struct store_job {
    group *g;
    const meeting *meetings; /* One for each member and partner, in that order. */
    const uint32_t *starts;  /* By member. */
    atomic_bool restless;
} store_job;

static bool is_still_held(const group *g, const zoe_hold *hold) {
    return hold->body == ZOE_NO_ID || zoe__proxy_of(g, hold->body) != NO_INDEX;
}

/* Returns the longest way that a vertex went. If that is past all reason, none has moved. */
static quad store_vertices(const group *g, const member *m, const blank_pose *pose, dvec3 *origin) {
    const fabric *of = m->of;
    const uint32_t count = of->desc.vertex_count;
    dvec3 center = {0, 0, 0};
    quad furthest = quad_all(0);
    float square = 0;
    bool sound = true;
    for (uint32_t slot = 0; slot < count; slot++) {
        const quad moved = quad_vector(m->moved[slot]);
        const quad step = step_at(m, slot);
        const float own = quad_dot(moved, moved);
        furthest = own > square ? moved : furthest;
        square = max_f(own, square);
        sound &= own + quad_dot(step, step) * (float)g->substeps <=
                     SOFT_RUNAWAY * SOFT_RUNAWAY * g->tick->laws->dt * g->tick->laws->dt &&
                 quad_largest(quad_abs(m->points[slot] + moved)) <= ZOE_MAX_SIZE / 2;
        center = d3_step(center, d3(quad_xyz(m->points[slot] + moved)),
                         (double)of->shares[of->vertex_in[slot]]);
    }
    const quad shift = sound ? quad_of(d3_round(center), 0) : quad_all(0);
    *origin = dv3_add(m->old->position, quad_xyz(shift));
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = of->slot_of[i];
        pose->points[i] =
            quad_xyz(sound ? m->points[slot] + (m->moved[slot] - shift) : m->points[slot]);
        pose->velocities[i] = sound ? quad_xyz(step_at(m, slot) / g->h) : v3_all(0);
    }
    return sound ? furthest : quad_all(0);
}

static void store_holds(const group *g, const member *m, dvec3 origin, const blank_pose *pose) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < m->soft->head.hold_count; k++) {
        const zoe_hold *hold = &m->soft->holds[k];
        if (!is_still_held(g, hold))
            continue;
        pose->holds[count++] = *hold;
        if (hold->body == ZOE_NO_ID)
            continue;
        const proxy *p = &g->proxies[zoe__proxy_of(g, hold->body)];
        const body *holder =
            p->index == NO_INDEX ? p->body : &g->tick->step->moved.bodies[p->index];
        reach_holder(pose->made, dv3_sub(zoe__nearest_in_bounds(holder, origin), origin));
    }
}

static bool touched_before(const body *b, zoe_body_id partner) {
    for (uint32_t k = 0; k < b->contact_count; k++)
        if (b->contacts[k].partner == partner)
            return true;
    return false;
}

/* A soft body has one contact with each partner, which tells of the tick and bears no load. */
static void store_meeting(const group *g, const member *m, const meeting *sum, const body *b,
                          contact *c, hit *blow) {
    const dvec3 point = dv3_add(g->origin, quad_xyz(sum->point / sum->push));
    const vec3 normal = v3_unit_or(quad_xyz(sum->normal / sum->push), v3(0, -1, 0));
    const bool sound = v3_great_length(dv3_sub(point, b->position)) < (double)ZOE_MAX_SIZE;
    *c = (contact){.partner = sum->partner,
                   .normal = sound ? normal : v3(0, -1, 0),
                   .count = 1,
                   .flags = CONTACT_TOUCHING,
                   .total_impulse = min_f(sum->push / g->h, MAX_FORCE),
                   .points = {{sound ? dv3_sub(point, body_center(b)) : v3_all(0), 0}}};
    const bool is_hit = sound && sum->closing >= g->tick->laws->settings->hit_speed &&
                        !touched_before(m->old, sum->partner);
    *blow = is_hit ? (hit){point, normal, sum->closing} : (hit){.speed = 0};
}

/* Returns whether it is ready to sleep. */
static bool store_member(const store_job *s, uint32_t number) {
    group *g = s->g;
    const member *m = &g->members[number];
    const uint32_t partners = s->starts[number + 1] - s->starts[number];
    uint32_t holds = 0;
    for (uint32_t k = 0; k < m->soft->head.hold_count; k++)
        holds += is_still_held(g, &m->soft->holds[k]);
    const blank_pose pose = zoe__begin_pose(g->pool, &m->soft->shape, holds,
                                            partners * (sizeof(contact) + sizeof(hit)));
    if (!pose.made)
        return false;
    body b = *m->old;
    const quad furthest = store_vertices(g, m, &pose, &b.position);
    const rigid_motion whole = zoe__split_motion(&pose);
    if (!quad_is_zero(furthest) && quad_length(m->twist) < MAX_FORCE * g->h)
        pose.made->head.twist = v3_fold_zero(quad_xyz(m->twist / g->h));
    store_holds(g, m, b.position, &pose);
    pose.made->head.rate = 1 / g->h;
    pose.made->head.firm_rate = zoe__next_firm_rate(g, m);
    soft_outcome *out = m->outcome;
    if (zoe__finish_pose(pose.made, m->soft))
        out->traits = zoe__traits_create(g->pool, &b.traits->props, &pose.made->shape);
    zoe_shape_release(&pose.made->shape);
    if (!out->traits)
        return false;
    b.spin = v3_all(0); /* The furthest vertex tells of that. */
    const bool dozes = g->tick->laws->settings->sleep &&
                       doze(g->tick->laws, &b, furthest, quad_of(whole.velocity, 0), quad_all(0),
                            m->supported, g->tick->forces, m->index);
    b.traits = out->traits;
    b.rotation = quat_identity();
    b.velocity = v3_fold_zero(whole.velocity);
    b.spin = v3_fold_zero(whole.spin);
    b.next_force = b.next_torque = v3_all(0);
    obey_caps(&b);
    contact *contacts = pose.extra;
    hit *hits = (hit *)(contacts + partners);
    for (uint32_t k = 0; k < partners; k++)
        store_meeting(g, m, &s->meetings[s->starts[number] + k], &b, &contacts[k], &hits[k]);
    out->path[0] = (zoe_pose){dv3_add(body_center(m->old), v3_neg(b.traits->center)), b.rotation};
    out->path[1] = (zoe_pose){b.position, b.rotation};
    out->news = (retaken_body){
        .path = out->path, .contacts = contacts, .hits = hits, .contact_count = partners};
    g->tick->step->moved.bodies[m->index] = b;
    return dozes;
}

static void store_members(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    store_job *s = job;
    for (uint32_t k = first; k < end; k++) {
        if (!store_member(s, k))
            s->restless = true;
        if (!s->g->outcomes[k].traits)
            s->g->failed = true;
    }
}

static bool meeting_precedes(const void *first, const void *second) {
    const meeting *a = first;
    const meeting *b = second;
    return a->member != b->member ? a->member < b->member : a->partner < b->partner;
}

void zoe__store_members(group *g) {
    meeting *all = g->meetings.items;
    meeting *spare = GROUP_TAKE(g, meeting, g->meetings.count);
    uint32_t *starts = GROUP_TAKE(g, uint32_t, g->member_count + 1);
    if (!spare || !starts)
        return;
    if (all)
        zoe__sort(all, spare, g->meetings.count, sizeof *all, meeting_precedes);
    uint32_t count = 0;
    uint32_t started = 0;
    for (uint32_t k = 0; all && k < g->meetings.count; k++) {
        while (started <= all[k].member)
            starts[started++] = count;
        if (count > 0 && !meeting_precedes(&all[count - 1], &all[k]))
            add_meeting(&all[count - 1], &all[k]);
        else
            all[count++] = all[k];
    }
    while (started <= g->member_count)
        starts[started++] = count;
    store_job job = {.g = g, .meetings = all, .starts = starts};
    zoe__pmap(g->team, g->member_count, 1, store_members, &job);
    g->restless |= job.restless;
}
