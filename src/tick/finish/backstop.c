/* The substeps can overshoot a contact's plane by part of one
 * substep's travel, which for a bullet is more than a wall, and they follow a turn only to first
 * order. So a fast body is put back in front of the things that contacts cannot push, as is one
 * that is being crushed, and the next tick's contacts finish the job. */
#include "tick/finish/backstop.h"

/* Where a contact's plane is at the end of the tick, from the body's centre at the start. */
typedef struct wall {
    float height;  /* At the start. */
    float retreat; /* What the partner's motion adds. */
    float gap;     /* Of the nearest point. */
} wall;

static wall wall_of(const body_mover *mover, const body *b, const contact *c) {
    const body *partner =
        find_body(world_at(&mover->old, (uint32_t)(b - mover->old.awake)), c->partner);
    wall w = {.gap = contact_least_gap(c)};
    float closed = 0; /* By the time the arms were taken. */
    if (partner) {
        vec3 offset = v3_add(dv3_sub(partner->position, b->position),
                             v3_sub(body_center_arm(partner), body_center_arm(b)));
        vec3 turning = v3_cross(quad_xyz(starting_spin(&mover->laws, partner)),
                                v3_sub(c->points[0].arm, c->offset));
        closed = v3_dot(v3_sub(offset, c->offset), c->normal);
        w.retreat =
            v3_dot(v3_add(quad_xyz(starting_velocity(&mover->laws, partner)), turning), c->normal) *
            mover->laws.dt;
    }
    w.height = v3_dot(c->points[0].arm, c->normal) + (c->points[0].gap + closed) / 2;
    return w;
}

/* How far a body reaches from its centre of mass along a unit direction. */
static float reach_along(const body *b, vec3 direction) {
    const traits *kind = b->traits;
    float reach = zoe__reach_along(kind->shape, b->rotation, direction);
    if (kind->eccentricity > 0)
        reach += v3_dot(v3_sub(kind->shape->center, kind->center),
                        quat_unrotate(b->rotation, direction));
    return reach;
}

/* How far the centre may move along the normal. */
static float room_before(const body_mover *mover, const body *old, const body *b,
                         const contact *c) {
    const zoe_shape *shape = b->traits->shape;
    wall w = wall_of(mover, old, c);
    float slack = BACKSTOP_SLACK * shape->thickness;
    /* A body that turns slowly may be tipping over an edge, so only its centre is held. One that
     * whirls is held whole, if all of it began in front. */
    bool whirls = max_f(v3_length(old->spin), v3_length(b->spin)) * mover->laws.dt > WHIRL_TURN ||
                  fabsf(quat_dot(old->rotation, b->rotation)) < WHIRL_COSINE;
    if (whirls && reach_along(old, c->normal) <= w.height + 2 * slack)
        return w.height + w.retreat + slack - reach_along(b, c->normal);
    return max_f(w.height - 3 * slack, max_f(w.gap, 0)) + w.retreat;
}

static vec3 from_boundary_center(const zoe_settings *settings, const body *b) {
    return without_locked(dv3_sub(body_center(b), settings->limit_center),
                          settings->planar ? ZOE_LOCK_Z : 0);
}

/* A contact is flat, so a body that slides fast along the boundary leaves it on a tangent. */
static void hold_inside_boundary(const zoe_settings *settings, const body *old, body *b) {
    vec3 out = from_boundary_center(settings, b);
    float distance = v3_length(out);
    float allowed =
        max_f(settings->limit_radius - b->traits->shape->thickness + b->traits->eccentricity,
              v3_length(from_boundary_center(settings, old)));
    if (distance > allowed)
        b->position = dv3_add(b->position, without_locked(v3_scale(out, allowed / distance - 1),
                                                          body_locks(b, settings)));
}

void zoe__hold_in_front(const body_mover *mover, uint32_t index, const body *old, vec3 shift) {
    body *b = &mover->moved->bodies[index];
    const index_range own = mover->contacts.owned[index].contacts;
    vec3 back = v3_all(0);
    /* In a corner, leaving one wall can enter another. */
    for (uint32_t sweep = 0; sweep < 3 && (sweep == 0 || !v3_is_zero(back)); sweep++)
        for (uint32_t i = own.first; i < own.end; i++) {
            const contact *c = &mover->contacts.contacts[i];
            if (mover->contacts.links[i].partner != NO_INDEX)
                continue;
            float over = v3_dot(v3_add(shift, back), c->normal) - room_before(mover, old, b, c);
            back = v3_step(back, c->normal, -max_f(over, 0));
        }
    b->position = dv3_add(b->position, without_locked(back, body_locks(b, mover->laws.settings)));
    if (mover->laws.settings->limit_radius > 0)
        hold_inside_boundary(mover->laws.settings, old, b);
}
