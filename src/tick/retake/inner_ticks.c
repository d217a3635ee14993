/* Inner ticks: copies of some parties' old bodies take the same steps as a world does, only
 * shorter. Every awake body that nothing pushes goes along, since it moves the same in any company.
 */
#include "base/error.h"
#include "base/invariant.h"
#include "tick/broad/wake.h"
#include "tick/retake/meetings.h"
#include "tick/retake/rounds.h"

/* One of the bodies, over all the inner ticks. */
typedef struct member {
    uint32_t index; /* Among all that are awake. */
    uint32_t notes; /* Of moved_note. */
    float gained;   /* See retaken_body. */
    meeting *meetings;
    zoe_pose *path; /* NULL if it is not pushed. */
    quad_bounds range;
} member;

typedef struct member_joint {
    uint32_t index;
    vec3 force, torque; /* Means over the tick. */
} member_joint;

typedef struct company {
    step_laws laws;
    body_set bodies; /* Before the next inner tick. */
    member *members;
    uint32_t *indices; /* Theirs again, for the one pass that reads nothing else. */
    member_joint *joints;
    vehicle **vehicles; /* By member, once it has taken a step. NULL if the world has none. */
    meeting_stock meetings;
    uint32_t ticks;
} company;

static bool is_due(const retaker *r, uint32_t index, uint32_t level) {
    const party *own = party_of(&r->parties, index);
    return own && own->due && own->granted.inner == level;
}

static void list_members(const workspace *work, const retaker *r, company *c) {
    list members = {0};
    for (uint32_t k = 0; k < r->enlisted.count; k++) {
        uint32_t i = r->enlisted.indices[k];
        bool due = is_due(r, i, c->laws.inner_level);
        if (due || !r->old->awake[i].traits->pushed)
            list_add(work->scratch, &members,
                     &(member){.index = i, .path = due ? TAKE(work, zoe_pose, c->ticks + 1) : NULL},
                     sizeof(member));
    }
    list joints = {0};
    for (uint32_t n = 0; n < r->enlisted_joints.count; n++) {
        uint32_t k = r->enlisted_joints.indices[n];
        if (is_due(r, r->step->joints.owners[k], c->laws.inner_level))
            list_add(work->scratch, &joints, &(member_joint){.index = k}, sizeof(member_joint));
    }
    c->members = members.items;
    c->bodies.count = members.count;
    c->joints = joints.items;
    c->bodies.joint_count = joints.count;
}

/* A body that is struck has contacts only along the path that it had. If it then outruns its own
 * thickness in one inner tick, it must have them all round. */
static float find_leeway(const retaker *r, float dt, member *m) {
    const body *old = &r->old->awake[m->index];
    m->gained =
        max_f(v3_length(r->step->moved.bodies[m->index].velocity) - v3_length(old->velocity),
              is_retaken(&r->step->moved, m->index) ? r->retaken[m->index]->gained : 0);
    return m->gained * dt > old->traits->thickness ? m->gained * dt : 0;
}

static zoe_status gather_company(const workspace *work, const retaker *r, uint32_t level,
                                 company *c) {
    *c = (company){
        .laws = laws_of(r->laws->settings, level), .bodies = *r->old, .ticks = 1U << level};
    list_members(work, r, c);
    body *bodies = TAKE(work, body, c->bodies.count);
    uint8_t *levels = TAKE(work, uint8_t, c->bodies.count);
    float *leeways = TAKE(work, float, c->bodies.count);
    c->indices = TAKE(work, uint32_t, c->bodies.count);
    joint *joints = TAKE(work, joint, c->bodies.joint_count);
    if (r->old->vehicles)
        c->vehicles = (vehicle **)zoe__take_zeroed(work, c->bodies.count, sizeof *c->vehicles);
    c->bodies.carried_vehicles = (const vehicle *const *)c->vehicles;
    if (work->scratch->failed)
        return FAIL_MEMORY();
    c->bodies.expected_contacts = c->bodies.expected_particle_contacts = 0;
    for (uint32_t k = 0; k < c->bodies.count; k++) {
        member *m = &c->members[k];
        const body *b = &r->old->awake[m->index];
        bodies[k] = *b;
        c->indices[k] = m->index;
        levels[k] = 0;
        leeways[k] = m->path ? find_leeway(r, c->laws.dt, m) : 0;
        if (!m->path)
            continue;
        levels[k] = (uint8_t)(party_of(&r->parties, m->index)->granted.total - level);
        m->path[0] = (zoe_pose){b->position, b->rotation};
        m->range = is_retaken(&r->step->moved, m->index) ? r->retaken[m->index]->range
                                                         : r->bounds[m->index].extent;
        c->bodies.expected_contacts += b->contact_count;
        c->bodies.expected_particle_contacts += b->particle_contact_count;
    }
    for (uint32_t k = 0; k < c->bodies.joint_count; k++)
        joints[k] = r->old->joints[c->joints[k].index];
    c->bodies.awake = bodies;
    c->bodies.least_levels = levels;
    c->bodies.leeways = leeways;
    c->bodies.joints = joints;
    return ZOE_OK;
}

/* Does for a body what publishing would, except that what lasts for a tick is not yet over. */
static void carry_on(const step_outcome *step, const body *before, uint32_t k, bool last) {
    body *b = &step->moved.bodies[k];
    adopt_contacts(&step->contacts, k, b);
    b->marks &= MARK_TARGETED | MARK_ARRIVED;
    if (last)
        return;
    b->next_force = before->next_force;
    b->next_torque = before->next_torque;
    if (b->effort_level <= before->effort_level) {
        b->effort_level = before->effort_level;
        b->effort_ticks = before->effort_ticks;
    }
}

/* A step's own copies go with its scratch. */
static void carry_vehicles(const workspace *work, const wheel_links *wheels, company *c) {
    for (uint32_t k = 0; k < wheels->vehicle_count; k++) {
        const vehicle_link *of = &wheels->vehicles[k];
        ASSERT(c->vehicles);
        vehicle **kept = &c->vehicles[of->index];
        if (!*kept)
            *kept = zoe__arena_take(work->scratch, 1, vehicle_bytes(of->moved));
        if (*kept)
            memcpy(*kept, of->moved, vehicle_bytes(of->moved));
    }
}

typedef struct taken_step {
    company *company;
    const bounds_set *bounds;
    const step_outcome *step;
    uint32_t tick;
} taken_step;

static void follow_members(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const taken_step *t = job;
    company *c = t->company;
    const step_outcome *step = t->step;
    for (uint32_t k = first; k < end; k++) {
        member *m = &c->members[k];
        const body *before = &c->bodies.awake[k];
        const body *b = &step->moved.bodies[k];
        carry_on(step, before, k, t->tick + 1 == c->ticks);
        if (!m->path)
            continue;
        quad shift = quad_between(&before->position, &m->path->position);
        m->range = bounds_around(m->range, bounds_moved(t->bounds->items[k].extent, shift));
        m->path[t->tick + 1] = (zoe_pose){b->position, b->rotation};
        zoe__note_meetings(&c->meetings, &step->contacts, b, k, &m->meetings);
        m->notes = (m->notes & MOVED_BLOWN_UP) |
                   (notes_at(step->moved.notes, k) & (MOVED_BLOWN_UP | MOVED_LOST)) |
                   (notes_at(step->moved.notes, island_of(&step->islands, k)) & MOVED_RESTLESS);
    }
}

static void note_step(const workspace *work, const step_outcome *step, company *c, retaker *r) {
    const island_set *first = &r->step->islands;
    for (uint32_t k = 0; k < c->bodies.count; k++) {
        const uint32_t index = c->indices[k];
        const uint32_t leader = c->indices[island_of(&step->islands, k)];
        if (island_of(first, index) != island_of(first, leader))
            zoe__bind_parties(&r->parties, index, leader);
        if (notes_at(step->moved.notes, k) & MOVED_WANTING)
            zoe__ask_for_effort(&r->parties, index, step->moved.wanted[k]);
    }
    for (uint32_t k = 0; k < c->bodies.joint_count; k++) {
        const joint_state *state = &step->joints.joints[k].state;
        member_joint *sum = &c->joints[k];
        sum->force = v3_step(sum->force, state->force, 1 / (float)c->ticks);
        sum->torque = v3_step(sum->torque, state->torque, 1 / (float)c->ticks);
    }
    carry_vehicles(work, &step->wheels, c);
    c->bodies.awake = step->moved.bodies;
    c->bodies.joints = step->joints.joints;
    c->bodies.expected_contacts = step->contacts.count;
    c->bodies.expected_particle_contacts = step->contacts.particle_count;
}

static zoe_status take_inner_tick(const workspace *work, uint32_t tick, company *c, retaker *r,
                                  step_outcome *step) {
    const workspace inner = zoe__inner_workspace(work);
    body_forces forces;
    bounds_set bounds;
    event_sink touched = {0};
    TRY(zoe__find_forces(&inner, &c->laws, &c->bodies, &forces));
    TRY(zoe__sweep_bounds(&inner, &c->laws, &c->bodies, &forces, &bounds));
    if (tick > 0)
        TRY(zoe__find_touched_sleepers(&inner, &c->laws, &c->bodies, &bounds, &touched));
    for (uint32_t k = 0; k < touched.count; k++)
        list_add(work->scratch, &r->touched, &touched.events[k], sizeof(zoe_event));
    TRY(zoe__take_step(&inner, &c->laws, &c->bodies, &forces, &bounds, step));
    if (!zoe__stock_meetings(work->scratch, &step->contacts, &c->meetings))
        return FAIL_MEMORY();
    zoe__pmap(work->team, c->bodies.count, BODY_GRAIN / 2, follow_members,
              &(taken_step){c, &bounds, step, tick});
    note_step(work, step, c, r);
    return work->scratch->failed ? FAIL_MEMORY() : ZOE_OK;
}

/* The new body keeps its old marks and contacts, as any eventful one does. */
static void hand_back_body(const workspace *work, const company *c, uint32_t k, retaker *r) {
    const member *m = &c->members[k];
    const body *old = &r->old->awake[m->index];
    moved_bodies *moved = &r->step->moved;
    retaken_body *out = r->retaken[m->index] = TAKE(work, retaken_body, 1);
    if (!out)
        return;
    *out = (retaken_body){.path = m->path,
                          .inner_ticks = c->ticks,
                          .gained = m->gained,
                          .restless = m->notes & (MOVED_RESTLESS | MOVED_BLOWN_UP)};
    zoe__sum_meetings(work->scratch, &c->bodies.awake[k], m->meetings, out);
    zoe__trace_path(old, &r->bounds[m->index], out);
    out->range = bounds_around(m->range, out->reach);
    if (out->strayed)
        list_add(work->scratch, &r->strays, &m->index, sizeof m->index);
    if (!is_retaken(moved, m->index))
        list_add(work->scratch, &r->members, &m->index, sizeof m->index);

    if (c->vehicles && c->vehicles[k])
        memcpy(zoe__moved_vehicle(&r->step->wheels, m->index), c->vehicles[k],
               vehicle_bytes(c->vehicles[k]));
    body *b = &moved->bodies[m->index];
    *b = c->bodies.awake[k];
    b->marks = old->marks;
    b->contacts = old->contacts;
    b->contact_count = old->contact_count;
    b->particle_contacts = old->particle_contacts;
    b->particle_contact_count = old->particle_contact_count;
    moved->notes[m->index] =
        (uint8_t)(MOVED_RETAKEN | MOVED_EVENTFUL | (m->notes & (MOVED_BLOWN_UP | MOVED_LOST)));
    if (m->notes & MOVED_LOST)
        moved->any_lost = true;
    if (m->notes & MOVED_BLOWN_UP)
        moved->any_blown_up = true;
}

static void hand_back_joint(const company *c, uint32_t k, step_outcome *step) {
    const member_joint *sum = &c->joints[k];
    joint *j = &step->joints.joints[sum->index];
    j->state = c->bodies.joints[k].state;
    j->state.force = sum->force;
    j->state.torque = sum->torque;
    if (step->joints.links[sum->index].breakable && is_overloaded(j)) {
        add_notes(step->solved.notes, step->joints.owners[sum->index], SOLVED_BROKEN);
        step->solved.any_broken = true;
    }
}

zoe_status zoe__run_inner_ticks(const workspace *work, uint32_t level, retaker *r) {
    company c;
    TRY(gather_company(work, r, level, &c));
    zoe__size_team(work, &c.bodies);
    /* Each step reads the bodies, contacts and joints of the one before. */
    ON_RETURN(release_step_outcome) step_outcome even = {0};
    ON_RETURN(release_step_outcome) step_outcome odd = {0};
    for (uint32_t tick = 0; tick < c.ticks; tick++) {
        step_outcome *step = tick % 2 ? &odd : &even;
        release_step_outcome(step);
        memset(step, 0, sizeof *step);
        TRY(take_inner_tick(work, tick, &c, r, step));
    }
    for (uint32_t k = 0; k < c.bodies.count; k++)
        if (c.members[k].path)
            hand_back_body(work, &c, k, r);
    for (uint32_t k = 0; k < c.bodies.joint_count; k++)
        hand_back_joint(&c, k, r->step);
    zoe__size_team(work, r->old);
    return work->scratch->failed ? FAIL_MEMORY() : ZOE_OK;
}
