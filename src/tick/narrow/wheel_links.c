#include "tick/narrow/wheel_links.h"

#include "base/error.h"
#include "tick/broad/wheel_tests.h"
#include "tick/common/select.h"
#include "tick/common/vehicle_constants.h"

enum {
    VEHICLE_GRAIN = 16
};

typedef struct wheel_linker {
    const step_laws *laws;
    const body_set *bodies;
    const swept_bounds *bounds;
    const pair_list *pairs;
    const joint_links *joints;
    vehicle_link *vehicles;
    /* By pair: its owner, and its partner if that has wheels. Then, by body, the pairs of which it
     * is such a partner. */
    uint32_t *pair_owners, *wheeled_partners;
    groups offered;
    wheel_link *links;
    uint32_t *owners; /* By wheel. */
} wheel_linker;

/* ---- Finding the ground */

typedef struct footing {
    disc wheel;
    disc_hit hit;
    const body *ground; /* Or NULL. */
    uint32_t index;     /* The ground's, if it is pushed. */
} footing;

typedef struct chassis {
    const wheel_linker *linker;
    swept_body swept;
    uint32_t index;
    vehicle *vehicle;
    footing footings[ZOE_MAX_WHEELS];
} chassis;

static bool is_joined_to(const chassis *c, const body *other, uint32_t index) {
    const joint_links *joints = c->linker->joints;
    return index < c->index ? joint_excludes(joints, index, c->swept.body->id)
                            : joint_excludes(joints, c->index, other->id);
}

/* Bodies come in no fixed order, so each is tried in full, and a tie goes to the lower id. */
static void try_ground(chassis *c, swept_body ground, uint32_t index) {
    index = ground.body->traits->pushed ? index : NO_INDEX;
    if (!may_bear_wheels(c->swept, ground) || is_joined_to(c, ground.body, index))
        return;
    for (uint32_t k = 0; k < wheel_count(c->vehicle); k++) {
        footing *f = &c->footings[k];
        disc_hit hit = {.drop = furthest_drop(c->swept, ground, &f->wheel,
                                              c->vehicle->model->wheels[k].fitted.length)};
        if (lands_on(&f->wheel, ground.body, &hit) &&
            (!f->ground || hit.drop < f->hit.drop ||
             (hit.drop == f->hit.drop && ground.body->id < f->ground->id)))
            *f = (footing){f->wheel, hit, ground.body, index};
    }
}

static void try_awake(chassis *c, uint32_t index) {
    try_ground(c, (swept_body){&c->linker->bodies->awake[index], &c->linker->bounds[index]}, index);
}

static void find_footings(chassis *c) {
    const wheel_linker *l = c->linker;
    for (uint32_t k = 0; k < wheel_count(c->vehicle); k++)
        c->footings[k] = (footing){.wheel = disc_of(c->swept.body, c->vehicle, k)};
    for (uint32_t at = l->pairs->start[c->index]; at < l->pairs->start[c->index + 1]; at++)
        try_awake(c, l->pairs->partners[at]);
    for (uint32_t at = l->offered.start[c->index]; at < l->offered.start[c->index + 1]; at++)
        try_awake(c, l->pair_owners[l->offered.order[at]]);
    const aabb near = aabb_of_bounds(world_bounds(c->swept));
    tree_walk walk;
    walk_start(&walk, l->bodies->places[RESTING_SOLID]);
    for (const tree_leaf *leaf; (leaf = walk_next(&walk, &near));) {
        const body *solid = &resting_of(leaf)->body;
        const swept_bounds still = zoe__sweep_body(l->laws, solid);
        try_ground(c, (swept_body){solid, &still}, NO_INDEX);
    }
}

/* ---- Filling in a link */

static vec3 across_normal(vec3 v, vec3 normal) {
    return v3_step(v, normal, -v3_dot(v, normal));
}

static vec3 velocity_at(const step_laws *laws, const body *b, vec3 arm) {
    return v3_add(quad_xyz(starting_velocity(laws, b)),
                  v3_cross(quad_xyz(starting_spin(laws, b)), arm));
}

/* Returns the contact, from the body's origin. */
static vec3 place_link(const chassis *c, const footing *f, wheel_link *link) {
    const step_laws *laws = c->linker->laws;
    const body *b = c->swept.body;
    const disc *wheel = &f->wheel;
    vec3 normal = f->hit.normal;
    vec3 axle = v3_cross(wheel->up, wheel->ahead);
    vec3 center = v3_step(dv3_sub(wheel->center, b->position), wheel->up, -f->hit.drop);
    vec3 point =
        v3_step(center, v3_unit_or(across_normal(normal, axle), wheel->up), -wheel->radius);
    /* The heading holds for the step, so it is taken halfway through the body's turn. */
    vec3 heading = v3_cross(axle, normal);
    float turn = 0.5F * laws->dt * v3_dot(quad_xyz(starting_spin(laws, b)), normal);
    link->heading =
        v3_unit_or(v3_step(heading, v3_cross(normal, heading), clamp_f(turn, -1, 1)), wheel->ahead);
    link->normal = normal;
    link->slant = 1 / v3_dot(normal, wheel->up);
    link->arm = v3_sub(point, body_center_arm(b));
    link->ground_arm = v3_add(dv3_sub(b->position, body_center(f->ground)), point);
    link->drift = across_normal(
        quat_rotate(f->ground->rotation, f->ground->traits->props.surface_velocity), normal);
    if (f->index == NO_INDEX)
        link->drift = v3_add(link->drift, velocity_at(laws, f->ground, link->ground_arm));
    link->swapped = f->index < c->index;
    link->partner = link->swapped ? c->index : f->index;
    return point;
}

static void tune_link(const chassis *c, uint32_t wheel, wheel_link *link) {
    const vehicle_model *m = c->vehicle->model;
    const wheel_spec *w = &m->wheels[wheel].fitted;
    const footing *f = &c->footings[wheel];
    const wheel_state *old = &c->vehicle->wheels[wheel];
    float borne = c->swept.body->traits->mass / (float)m->spec.wheel_count;
    float rate = 2 * PI_F * w->hertz;
    float friction = f->hit.finish.friction;
    link->radius = w->radius;
    link->stiffness = borne * rate * rate;
    link->damping = 2 * borne * rate * w->damping_ratio;
    link->friction =
        sqrtf(w->friction * (friction >= 0 ? friction : f->ground->traits->props.friction));
    link->length = f->hit.drop;
    link->full_length = w->length;
    link->tyre_stiffness = w->tyre_stiffness;
    /* What the road bore would shoot a ball away. */
    if (f->index == NO_INDEX || f->ground->id == old->ground) {
        link->load = old->load;
        link->forward_force = old->forward_force;
        link->side_force = old->side_force;
    }
    link->spin = old->spin;
    /* A wheel that hangs just over the ground is linked too, and has no rolling resistance. */
    if (old->load == 0)
        link->torques.handbrake += BEARING_DRAG * link->inertia;
    link->rolling_resistance = w->rolling_resistance;
    link->side_grip =
        m->spec.flags & ZOE_VEHICLE_STABILITY_CONTROL && w->max_steer > 0 ? STEERED_GRIP : 1;
    link->anti_lock = m->spec.flags & ZOE_VEHICLE_ANTI_LOCK ? 1.0F : 0.0F;
    link->traction_control = m->spec.flags & ZOE_VEHICLE_TRACTION_CONTROL ? 1.0F : 0.0F;
}

static void fit_bar(const chassis *c, uint32_t wheel, wheel_link *links) {
    const vehicle_model *m = c->vehicle->model;
    uint32_t mate = m->wheels[wheel].mate;
    if (mate == NO_MATE)
        return;
    wheel_link *link = &links[wheel];
    float share = min_f(m->wheels[mate].fitted.hertz / m->wheels[wheel].fitted.hertz, 1);
    link->bar_stiffness = m->spec.anti_roll * link->stiffness * share * share;
    const footing *f = &c->footings[mate];
    if (!f->ground)
        return;
    const wheel_link *other = &links[mate];
    link->mate_normal = v3_scale(other->normal, other->slant);
    link->mate_compression = other->full_length - other->length;
    link->mate_arm = other->arm;
    link->mate_drift =
        v3_dot(velocity_at(c->linker->laws, f->ground, other->ground_arm), link->mate_normal);
}

static void link_vehicle(const wheel_linker *l, vehicle_link *of) {
    chassis c;
    c.linker = l;
    c.swept = (swept_body){&l->bodies->awake[of->index], &l->bounds[of->index]};
    c.index = of->index;
    c.vehicle = of->moved;
    const body *b = c.swept.body;
    wheel_torques torques[ZOE_MAX_WHEELS];
    zoe__run_drivetrain(c.vehicle, b->traits->mass, torques);
    find_footings(&c);
    wheel_link *links = l->links + of->first_wheel;
    uint32_t count = wheel_count(c.vehicle);
    for (uint32_t k = 0; k < count; k++) {
        const footing *f = &c.footings[k];
        const wheel_spec *w = &c.vehicle->model->wheels[k].fitted;
        wheel_state *state = &c.vehicle->wheels[k];
        float inertia = zoe__wheel_inertia(w, b->traits->mass);
        l->owners[of->first_wheel + k] = f->ground ? min_u(f->index, c.index) : NO_INDEX;
        if (!f->ground) {
            float spin = zoe__spin_aloft(&torques[k], inertia, state->spin, l->laws->dt);
            *state = wheel_aloft(w->length, spin, rolled_angle(state->angle, spin * l->laws->dt));
            continue;
        }
        links[k] = (wheel_link){.torques = torques[k], .inertia = inertia, .state = state};
        tune_link(&c, k, &links[k]);
        state->point = quat_unrotate(b->rotation, place_link(&c, f, &links[k]));
        state->ground = f->ground->id;
        state->normal = f->hit.normal;
        state->part = f->hit.part;
        state->material = f->hit.material;
        of->conveyed |= !v3_is_zero(links[k].drift);
    }
    for (uint32_t k = 0; k < count; k++)
        if (c.footings[k].ground)
            fit_bar(&c, k, links);
}

/* ---- The phase */

static uint32_t choose_wheeled(const void *job, uint32_t first, uint32_t end, uint32_t *chosen) {
    const body_set *bodies = job;
    uint32_t count = 0;
    for (uint32_t i = first; i < end; i++)
        if (bodies->awake[i].traits->wheeled)
            chosen[count++] = i;
    return count;
}

/* For now each link points at the old vehicle, or at none. */
static void find_old_vehicles(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const wheel_linker *l = job;
    const vehicle *const *carried = l->bodies->carried_vehicles;
    for (vehicle_link *of = l->vehicles + first; of < l->vehicles + end; of++) {
        of->moved = (vehicle *)(carried && carried[of->index]
                                    ? carried[of->index]
                                    : vehicle_of(l->bodies, &l->bodies->awake[of->index]));
        of->first_wheel = of->moved ? wheel_count(of->moved) : 0;
    }
}

static void note_wheeled_partners(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const wheel_linker *l = job;
    for (uint32_t i = first; i < end; i++)
        for (uint32_t at = l->pairs->start[i]; at < l->pairs->start[i + 1]; at++) {
            uint32_t partner = l->pairs->partners[at];
            l->pair_owners[at] = i;
            l->wheeled_partners[at] =
                l->bodies->awake[partner].traits->wheeled ? partner : NO_INDEX;
        }
}

typedef struct copy_job {
    const wheel_linker *linker;
    char *room;
} copy_job;

static void link_vehicles(void *job, uint32_t first, uint32_t end, uint32_t worker) {
    (void)worker;
    const copy_job *copy = job;
    for (uint32_t k = first; k < end; k++) {
        vehicle_link *of = &copy->linker->vehicles[k];
        char *place = copy->room + k * sizeof(vehicle) + of->first_wheel * sizeof(wheel_state);
        of->moved = memcpy(place, of->moved, vehicle_bytes(of->moved));
        link_vehicle(copy->linker, of);
    }
}

/* Returns the number of their wheels. */
static uint32_t list_vehicles(const workspace *work, wheel_linker *l, uint32_t *count) {
    const selection wheeled = zoe__select(work, l->bodies->count, choose_wheeled, l->bodies,
                                          TAKE(work, uint32_t, l->bodies->count));
    l->vehicles = TAKE(work, vehicle_link, wheeled.count);
    if (work->scratch->failed)
        return 0;
    for (uint32_t k = 0; k < wheeled.count; k++)
        l->vehicles[k] = (vehicle_link){.index = wheeled.indices[k]};
    zoe__pmap(work->team, wheeled.count, 8 * VEHICLE_GRAIN, find_old_vehicles, l);
    uint32_t wheels = 0;
    for (uint32_t k = 0; k < wheeled.count; k++) {
        const vehicle_link of = l->vehicles[k];
        if (of.moved)
            l->vehicles[(*count)++] = (vehicle_link){of.moved, of.index, wheels, false};
        wheels += of.first_wheel;
    }
    return wheels;
}

zoe_status zoe__link_wheels(const workspace *work, const step_laws *laws, const body_set *bodies,
                            const bounds_set *bounds, const pair_list *pairs,
                            const joint_links *joints, wheel_links *wheels) {
    *wheels = (wheel_links){0};
    if (!bodies->vehicles)
        return ZOE_OK;
    wheel_linker l = {
        .laws = laws, .bodies = bodies, .bounds = bounds->items, .pairs = pairs, .joints = joints};
    uint32_t count = 0;
    uint32_t total = list_vehicles(work, &l, &count);
    if (count == 0)
        return work->scratch->failed ? FAIL_MEMORY() : ZOE_OK;
    uint32_t pair_count = pairs->start[bodies->count];
    l.pair_owners = TAKE(work, uint32_t, pair_count);
    l.wheeled_partners = TAKE(work, uint32_t, pair_count);
    l.links = TAKE(work, wheel_link, total);
    l.owners = TAKE(work, uint32_t, total);
    copy_job copy = {&l, TAKE(work, char, count * sizeof(vehicle) + total * sizeof(wheel_state))};
    if (work->scratch->failed)
        return FAIL_MEMORY();
    zoe__pmap(work->team, bodies->count, LIGHT_GRAIN, note_wheeled_partners, &l);
    if (!zoe__group_by(work->engine, work->scratch, l.wheeled_partners, pair_count, bodies->count,
                       &l.offered))
        return FAIL_MEMORY();
    zoe__pmap(work->team, count, VEHICLE_GRAIN, link_vehicles, &copy);
    *wheels = (wheel_links){.vehicles = l.vehicles, .vehicle_count = count, .links = l.links};
    if (!zoe__group_by(work->engine, work->scratch, l.owners, total, bodies->count, &wheels->owned))
        return FAIL_MEMORY();
    wheels->owned_count = wheels->owned.start[bodies->count];
    return ZOE_OK;
}

vehicle *zoe__moved_vehicle(const wheel_links *wheels, uint32_t index) {
    uint32_t low = 0;
    for (uint32_t high = wheels->vehicle_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (wheels->vehicles[middle].index < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < wheels->vehicle_count && wheels->vehicles[low].index == index
               ? wheels->vehicles[low].moved
               : NULL;
}
