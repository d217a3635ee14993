#include "query/pushes.h"

#include "base/error.h"
#include "world/vehicles/vehicle.h"

/* The speed up to which a character's weight drives a lighter body harder than a fall would. */
#define TREADING_SPEED 1.0F

/* Times its own weight: what a load on a light body is taken to be able to hold up. */
#define LEVERAGE 2.0F

/* Weight is handed down a pile no further than this, nor in smaller parts. */
enum {
    MOST_LAYERS = 12
};
#define LEAST_SHARE 0.01F

/* The mass that a push along `direction` feels at `point`, if nothing holds the body. */
static float mass_at(const mover *m, const body *b, dvec3 point, vec3 direction) {
    mat3 root = zoe__body_spin_root(b, body_locks(b, &m->capsule.in.world->settings));
    vec3 twist = mat3_unapply(&root, v3_cross(dv3_sub(point, body_center(b)), direction));
    return 1 / (b->traits->inverse_mass + v3_dot(twist, twist));
}

/* Brings the body up to the speed that the player wants, as far as the character's strength goes.
 * The push is at the height of the centre of mass, so a crate slides rather than tips. It is a
 * force and not an impulse, which would make even a body that friction holds creep. */
static zoe_status push(const mover *m, const obstacle *wall, zoe_edits *edits) {
    const capsule *c = &m->capsule;
    const body *b = wall->body;
    vec3 inward = v3_neg(wall->normal);
    dvec3 point = dv3_add(body_center(b), level_part(c, dv3_sub(wall->point, body_center(b))));
    vec3 wanted = v3_add(m->input.velocity, m->self.carried);
    float lacking = v3_dot(v3_sub(wanted, velocity_at(b, point)), inward);
    /* A body that is pinched against a wall flees sideways, far faster than it gives way. */
    vec3 fleeing = level_part(c, v3_sub(b->velocity, m->self.carried));
    if (is_lighter(c, b) && v3_dot(fleeing, inward) > 0)
        lacking = min_f(lacking, v3_length(level_part(c, m->input.velocity)) - v3_length(fleeing));
    float force = min_f(lacking * mass_at(m, b, point, inward) / m->dt, m->desc.push_force);
    return force > 0 ? zoe_add_force_at(edits, b->id, v3_scale(inward, force), point) : ZOE_OK;
}

/* A part of the character's weight, on one body. */
typedef struct tread {
    const body *body;
    dvec3 point;
    float share;
    uint32_t layer; /* 0 for the ground itself. */
} tread;

typedef struct weigher {
    const mover *mover;
    vec3 down;
    float gravity;
    zoe_edits *edits;
} weigher;

static float weight_of(const weigher *w, const body *b) {
    return max_f(b->traits->mass * b->traits->gravity_factor * w->gravity, 0);
}

/* How hard its joints held the body up in the latest tick, beyond its own weight. */
static float joints_lift(const weigher *w, const body *b) {
    const joint_set *joints = &w->mover->capsule.in.world->joints;
    float lift = -weight_of(w, b);
    tree_walk walk;
    walk_start(&walk, zoe__tree_with_major(joints->ends, b->id));
    const tree_leaf *leaf = walk_next(&walk, NULL);
    if (!leaf)
        return 0;
    for (; leaf; leaf = walk_next(&walk, NULL)) {
        float on_second = -v3_dot(zoe__joint_state(joints, leaf->minor)->force, w->down);
        bool second = joint_record_of(joints, leaf->minor)->spec.bodies[1] == b->id;
        lift += second ? on_second : -on_second;
    }
    return max_f(lift, 0);
}

/* The same for its wheels. */
static float wheels_lift(const weigher *w, const body *b) {
    const vehicle *v = vehicle_in(w->mover->capsule.in.world->vehicles, b->id);
    float lift = -weight_of(w, b);
    for (uint32_t k = 0; v && k < wheel_count(v); k++)
        lift -= v->wheels[k].load * v3_dot(v->wheels[k].normal, w->down);
    return max_f(lift, 0);
}

/* How much of the character's weight the body is seen to resist: what lies on it may hold that up
 * by a lever, and its joints and wheels held up whatever they did not bear for those. */
static float resistance(const weigher *w, const body *b, const contact_list *contacts) {
    float pressed = 0;
    float weight = 0;
    for (const zoe_contact *c = contacts->items; c < contacts->items + contacts->count; c++) {
        float pressing = -v3_dot(c->normal, w->down) * c->impulse / w->mover->dt;
        const body *rider =
            pressing > 0 ? zoe__world_find(w->mover->capsule.in.world, c->other, NULL) : NULL;
        if (!rider)
            continue;
        pressed += pressing;
        weight += min_f(pressing, weight_of(w, rider));
    }
    return max_f(joints_lift(w, b) + wheels_lift(w, b) - pressed, LEVERAGE * weight);
}

static float support_of(const weigher *w, const zoe_contact *c) {
    return max_f(v3_dot(c->normal, w->down), 0) * c->impulse;
}

/* The most force that a light body may take. It may always fall away under the foot, and be brought
 * up to the treading speed. Beyond that it takes what is seen to resist: so the load on a plank of
 * a rope bridge grows from tick to tick, and a seesaw lifts what lies on its other end. */
static float bearable(const weigher *w, const tread *t, const contact_list *contacts, bool lies) {
    const body *b = t->body;
    float speed = lies ? v3_length(b->velocity) : max_f(v3_dot(b->velocity, w->down), 0);
    speed += v3_length(b->spin) * b->traits->shape->bounding_radius;
    float mass = mass_at(w->mover, b, t->point, w->down);
    float resisted = resistance(w, b, contacts);
    return mass * w->gravity + max_f(resisted + mass * (TREADING_SPEED - speed) / w->mover->dt, 0);
}

static zoe_status weigh_on(const weigher *w, tread t);

/* What a light body may not take goes straight to those that it lies on. */
static zoe_status weigh_on_light(const weigher *w, tread t, const contact_list *contacts) {
    float support = 0;
    for (size_t i = 0; i < contacts->count; i++)
        support += support_of(w, &contacts->items[i]);
    float weight = w->mover->desc.mass * w->gravity;
    /* Several parts may reach one body, so each has its part of what that can bear. */
    float taken = min_f(bearable(w, &t, contacts, support > 0) / weight, 1) * t.share;
    TRY(zoe_add_force_at(w->edits, t.body->id, v3_scale(w->down, weight * taken), t.point));
    for (size_t i = 0; i < contacts->count && support > 0 && t.layer < MOST_LAYERS; i++) {
        const zoe_contact *c = &contacts->items[i];
        float share = (t.share - taken) * support_of(w, c) / support;
        if (share >= LEAST_SHARE)
            TRY(weigh_on(w, (tread){zoe__world_find(w->mover->capsule.in.world, c->other, NULL),
                                    c->point, share, t.layer + 1}));
    }
    return ZOE_OK;
}

static zoe_status weigh_on(const weigher *w, tread t) {
    const mover *m = w->mover;
    const zoe_world *world = m->capsule.in.world;
    if (!t.body || !t.body->traits->pushed || t.body == m->body)
        return ZOE_OK;
    /* A force acts on all of a soft body, so its moment would crumple a rug. */
    if (t.body->traits->soft)
        t.point = body_center(t.body);
    if (!is_lighter(&m->capsule, t.body))
        return zoe_add_force_at(w->edits, t.body->id,
                                v3_scale(world->settings.gravity, m->desc.mass * t.share), t.point);
    contact_list contacts;
    TRY(zoe__list_contacts(world, t.body, &contacts));
    zoe_status status = weigh_on_light(w, t, &contacts);
    zoe__release_contacts(&contacts);
    return status;
}

zoe_status zoe__write_pushes(const mover *m, zoe_edits *edits) {
    const obstacle *walls = m->stride.walls;
    const obstacle *ground = &m->stride.ground;
    for (uint32_t i = 0; i < m->stride.wall_count; i++) {
        /* On what it stands on, its feet push back as hard as its hands push. */
        bool pushable = walls[i].body->traits->pushed && walls[i].body != ground->body;
        for (uint32_t k = 0; k < i; k++)
            pushable &= walls[k].body != walls[i].body;
        if (pushable)
            TRY(push(m, &walls[i], edits));
    }
    vec3 gravity = m->capsule.in.world->settings.gravity;
    const weigher w = {m, v3_unit_or(gravity, v3_all(0)), v3_length(gravity), edits};
    if (m->desc.mass * w.gravity == 0)
        return ZOE_OK;
    return weigh_on(&w, (tread){ground->body, ground->point, 1, 0});
}
