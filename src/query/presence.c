#include "query/presence.h"

#include "base/error.h"
#include "geometry/make/build.h"

#include <inttypes.h>

/* Less than this is rounding, m/s. */
#define STILL_SPEED 1e-3F

/* The upward blow that takes a character off its feet, m/s. A round foot turns a little of any
 * low blow upward. */
#define LIFTING_SPEED 0.5F

/* A body that is squeezed, and changes its speed by less than this, has nowhere to go, m/s. */
#define PINNED_SPEED 0.5F

/* Of a steady push: what a character leans back with. Under 1, so that it lets go when that does.
 */
#define BRACED_SHARE 0.9F

/* Times its `push_force`: what it stands against, which is more than an equal can push with; and
 * where a push ends and a blow begins. */
#define STANDING_FACTOR 1.25F
#define BLOW_FACTOR 4.0F

/* ---- The body's description */

static float half_height_of(const mover *m) {
    return m->capsule.middle - m->desc.radius;
}

static zoe_status make_shape(const mover *m, const zoe_edits *edits, zoe_shape **shape) {
    zoe_shape_desc desc = ZOE_SHAPE_DESC_INIT;
    desc.type = ZOE_SHAPE_CAPSULE;
    desc.radius = m->desc.radius;
    desc.half_height = half_height_of(m);
    return zoe__make_shape(zoe__block_pool(edits), &desc, shape);
}

static zoe_pose pose_of(const mover *m) {
    const capsule *c = &m->capsule;
    return (zoe_pose){within_range(dv3_add(m->self.position, v3_scale(c->up, c->middle))),
                      c->rotation};
}

zoe_status zoe__spawn_presence(mover *m, zoe_body_id id, zoe_edits *edits) {
    zoe_shape *shape = NULL;
    TRY(make_shape(m, edits, &shape));
    const zoe_pose pose = pose_of(m);
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    desc.id = id;
    desc.shape = shape;
    desc.position = pose.position;
    desc.rotation = pose.rotation;
    desc.mass = m->desc.mass;
    desc.friction = 0;
    desc.gravity_scale = 0;
    desc.locks = SPIN_LOCKS;
    zoe_status status = zoe_spawn(edits, &desc, &m->self.body);
    zoe_shape_release(shape);
    m->self.has_body = 1;
    m->self.body_velocity = v3_all(0);
    return status;
}

zoe_status zoe__find_presence(mover *m) {
    m->body = m->self.has_body ? zoe__world_find(m->capsule.in.world, m->self.body, NULL) : NULL;
    const traits *t = m->body ? m->body->traits : NULL;
    if (t && (t->props.motion != ZOE_MOTION_DYNAMIC || t->shape->desc.type != ZOE_SHAPE_CAPSULE ||
              (t->props.locks & SPIN_LOCKS) != SPIN_LOCKS))
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "body must be a dynamic capsule that cannot turn, and %" PRIu64 " is not",
                    m->self.body);
    return ZOE_OK;
}

/* ---- What a tick did to it */

/* The sum of its contacts. */
typedef struct pressure {
    float squeeze; /* The impulse with which they oppose each other, if any partner can move. */
    bool driven;   /* A kinematic body takes part. */
    bool struck;   /* A dynamic one does, other than the ground. */
} pressure;

static pressure pressure_on(const mover *m, const contact_list *contacts) {
    pressure found = {0};
    vec3 net = v3_all(0);
    float total = 0;
    bool moved = false;
    for (const zoe_contact *c = contacts->items; c < contacts->items + contacts->count; c++) {
        net = v3_step(net, c->normal, c->impulse);
        total += c->impulse;
        const body *other = zoe__world_find(m->capsule.in.world, c->other, NULL);
        if (c->impulse <= 0 || !other || body_is_static(other))
            continue;
        moved = true;
        found.driven |= !other->traits->pushed;
        found.struck |= other->traits->pushed && other->id != m->self.ground;
    }
    found.squeeze = moved ? (total - v3_length(net)) / 2 : 0;
    return found;
}

/* `change`, less all that the contacts can have had a part in. */
static vec3 across_contacts(const contact_list *contacts, vec3 change) {
    vec3 axes[3];
    uint32_t count = 0;
    for (const zoe_contact *c = contacts->items; c < contacts->items + contacts->count; c++) {
        vec3 axis = c->normal;
        for (uint32_t i = 0; i < count; i++)
            axis = v3_step(axis, axes[i], -v3_dot(axis, axes[i]));
        if (c->impulse > 0 && count < COUNT_OF(axes) && v3_length(axis) > 0.01F)
            axes[count++] = v3_unit_or(axis, axis);
    }
    for (uint32_t i = 0; i < count; i++)
        change = v3_step(change, axes[i], -v3_dot(change, axes[i]));
    return change;
}

/* It stands its ground against a push, unless a body shoves it along in a skid. A blow is over
 * before its feet can help. */
static vec3 resisted_part(const mover *m, vec3 level, bool struck) {
    float strength = m->desc.push_force * m->dt * m->body->traits->inverse_mass;
    bool skids = struck && v3_length(m->self.skid) > m->desc.braking * m->dt;
    if (skids || v3_length(level) > BLOW_FACTOR * strength)
        return v3_all(0);
    return v3_at_most(level, STANDING_FACTOR * strength);
}

knock zoe__find_knock(const mover *m, const contact_list *contacts) {
    const capsule *c = &m->capsule;
    const zoe_character *self = &m->self;
    const pressure on = pressure_on(m, contacts);
    vec3 change = v3_sub(m->body->velocity, self->body_velocity);
    /* A blow that only passes through it, to the next in a queue, takes it along. */
    bool pinned = on.driven || v3_length(change) < PINNED_SPEED;
    knock found = {.crushes = pinned && on.squeeze > m->desc.crush_force * m->dt};
    /* A press that stops for nothing shoots the body out anywhere. */
    if ((on.driven && on.squeeze > m->body->traits->mass * PINNED_SPEED) ||
        (self->flags & ZOE_CHARACTER_CRUSHED && !on.struck))
        return found;
    /* The move itself deals with the level, with kinematic bodies and with the ground. But where
     * those stopped a blow, what is left of it is what counts. */
    if (!on.struck)
        change = across_contacts(contacts, change);
    if (v3_length(change) < STILL_SPEED + 1e-5F * v3_length(self->body_velocity))
        return found;
    vec3 level = level_part(c, change);
    if (self->ground != ZOE_NO_ID && v3_dot(change, c->up) < LIFTING_SPEED) {
        found.resisted = resisted_part(m, level, on.struck);
        change = level = v3_sub(level, found.resisted);
    }
    found.velocity = change;
    /* The bound is for a character that has been teleported since. */
    vec3 strayed = v3_step(dv3_sub(m->body->position, self->position), self->body_velocity, -m->dt);
    found.shift = v3_at_most(level_part(c, strayed), v3_length(level) * m->dt);
    return found;
}

/* ---- Driving it */

/* As much of the character's velocity as runs into nothing in the next tick. It counts on a heavy
 * body to keep moving away, but not on a light one: that may stop, and be squeezed out by the whole
 * mass of the character. */
static vec3 clear_velocity(const mover *m) {
    const capsule *c = &m->capsule;
    const zoe_character *self = &m->self;
    vec3 own = self->velocity;
    own = v3_step(own, self->ground_normal, -min_f(v3_dot(own, self->ground_normal), 0));
    vec3 velocity = v3_add(own, self->carried);
    const body *ground = m->stride.ground.body;
    bool rides = ground && !body_is_still(ground) && !is_lighter(c, ground);
    for (uint32_t slides = 0;; slides++) {
        dvec3 feet = self->position;
        obstacle met;
        float left = zoe__sweep_capsule(c, &feet, v3_scale(velocity, m->dt),
                                        rides ? ground->id : ZOE_NO_ID, &met);
        if (!met.body)
            return velocity;
        vec3 fleeing = is_lighter(c, met.body) ? v3_all(0) : velocity_at(met.body, met.point);
        float excess = min_f(v3_dot(fleeing, met.normal), 0) - left * v3_dot(velocity, met.normal);
        if (excess < STILL_SPEED)
            return velocity;
        if (slides == MOST_SLIDES)
            return v3_scale(velocity, 1 - left);
        velocity = v3_step(velocity, met.normal, excess);
    }
}

static bool has_shape(const mover *m) {
    const zoe_shape_desc *has = &m->body->traits->shape->desc;
    return has->radius == m->desc.radius && has->half_height == half_height_of(m);
}

/* A character may be pressed in by half its skin, which its body may not. */
static bool is_in_place(const mover *m) {
    const zoe_pose pose = pose_of(m);
    vec3 axis = quat_rotate(m->body->rotation, v3(0, 1, 0));
    float tilt = v3_length(v3_cross(axis, m->capsule.up)) * m->capsule.middle;
    return v3_length(dv3_sub(m->body->position, pose.position)) + tilt < m->capsule.skin;
}

drive zoe__plan_drive(const mover *m) {
    const body *b = m->body;
    uint32_t locks = body_locks(b, &m->capsule.in.world->settings);
    drive planned = {.velocity = within_speed(without_locked(clear_velocity(m), locks))};
    /* Against a wall it pushes already. */
    float share = m->stride.wall_count == 0 ? -BRACED_SHARE : 0;
    planned.brace = v3_scale(m->knock.resisted, share * m->desc.mass / m->dt);
    planned.rests = v3_length(planned.velocity) < STILL_SPEED && v3_is_zero(planned.brace) &&
                    v3_length(b->velocity) < STILL_SPEED && is_in_place(m);
    planned.outcome = within_speed(v3_step(planned.velocity, m->knock.resisted, share));
    return planned;
}

zoe_status zoe__write_drive(const mover *m, const drive *planned, zoe_edits *edits) {
    const body *b = m->body;
    if (!has_shape(m)) {
        zoe_shape *shape = NULL;
        TRY(make_shape(m, edits, &shape));
        zoe_status status = zoe_set_shape(edits, b->id, shape);
        zoe_shape_release(shape);
        TRY(status);
    }
    if (b->traits->props.mass != m->desc.mass)
        TRY(zoe_set_property(edits, b->id, ZOE_PROPERTY_MASS, m->desc.mass));
    if (planned->rests)
        return ZOE_OK;
    TRY(zoe_set_pose(edits, b->id, pose_of(m)));
    /* An impulse, so that the game's own add to it wherever they are in the list. */
    vec3 impulse = v3_scale(v3_sub(planned->velocity, b->velocity), m->desc.mass);
    if (!v3_is_zero(impulse))
        TRY(zoe_add_impulse(edits, b->id, impulse));
    return v3_is_zero(planned->brace) ? ZOE_OK : zoe_add_force(edits, b->id, planned->brace);
}
