#include "query/escape.h"

/* Whether the way out of `in` would take the character through it. */
static bool leads_through(const mover *m, const obstacle *in) {
    const capsule *c = &m->capsule;
    const zoe_character *self = &m->self;
    bool upward = is_gentle(c, in->normal);
    if (in->distance >= 0 || is_lighter(c, in->body) || (upward && in->body->id == self->ground))
        return false;
    float retreat = -v3_dot(velocity_at(in->body, in->point), in->normal) * m->dt;
    if (!(self->flags & ZOE_CHARACTER_CRUSHED))
        /* A press can be so fast that it is first felt when it is past the middle. */
        return upward && self->ground != ZOE_NO_ID && retreat > m->desc.radius;
    /* A character that has been teleported has no ground, and may keep its old flags. */
    if (self->ground == ZOE_NO_ID && body_is_static(in->body))
        return false;
    if (self->ground != ZOE_NO_ID && upward && !body_is_static(in->body))
        return true;
    return retreat > 1e-3F * c->skin || -in->distance > m->desc.radius / 4;
}

/* The way out is swept too, so that one body cannot press the capsule through another. */
static void step_out(mover *m, const obstacle *in) {
    const capsule *c = &m->capsule;
    dvec3 *feet = &m->stride.feet;
    vec3 out = v3_scale(in->normal, c->skin - in->distance);
    obstacle met;
    out = v3_scale(out, zoe__sweep_capsule(c, feet, out, in->body->id, &met));
    if (!met.body)
        return;
    note_obstacle(&m->touched, c, &met);
    zoe__sweep_capsule(c, feet, v3_step(out, met.normal, -v3_dot(out, met.normal)), in->body->id,
                       &met);
}

bool zoe__escape(mover *m, uint32_t motions) {
    capsule feeler = m->capsule;
    feeler.in.filter.motions &= motions;
    const dvec3 start = m->stride.feet;
    for (uint32_t escapes = 0;; escapes++) {
        obstacle in = zoe__deepest_overlap(&feeler, m->stride.feet);
        zoe__note_touch(&m->touched, ZOE_TOUCH_OVERLAP, &in);
        if (!in.body || (escapes == MOST_ESCAPES && in.distance > 0))
            return true;
        if (escapes == MOST_ESCAPES || leads_through(m, &in))
            break;
        step_out(m, &in);
    }
    /* It gives way as far as it can once, and then stays put. */
    if (m->self.flags & ZOE_CHARACTER_CRUSHED)
        m->stride.feet = start;
    return false;
}
