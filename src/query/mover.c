/* One move of a character: ride the ground, get out of overlaps, steer, and walk or fly.
 *
 * A platform carries a character by the change in its pose since the latest move, not by its
 * velocity, so the character stays on its spot however the platform is driven. */
#include "query/mover.h"

#include "query/escape.h"

#include <zoetrope/motion.h>

static vec3 conveyed_by(const capsule *c, const body *b) {
    return level_part(c, quat_rotate(b->rotation, b->traits->props.surface_velocity));
}

/* Returns the ground, or NULL if it has gone. */
static const body *ride(mover *m) {
    const capsule *c = &m->capsule;
    const body *ground = zoe__world_find(c->in.world, m->self.ground, NULL);
    if (!ground)
        return NULL;
    zoe_pose *was = &m->self.ground_pose;
    bool dragged = zoe__is_dragged_along(c, ground);
    if (dragged)
        was->position = dv3_add(ground->position, v3_scale(m->self.carried, -m->dt));
    if (dragged || zoe__turns_underfoot(c, ground))
        was->rotation = ground->rotation;
    /* The centre of the round foot keeps its distance from a platform that tilts. */
    dvec3 foot = dv3_add(m->stride.feet, v3_scale(c->up, m->desc.radius));
    dvec3 arm = d3_sub(foot, was->position);
    dvec3 turned = d3_rotate(ground->rotation, d3_rotate(quat_inverse(was->rotation), arm));
    vec3 shift = d3_round(d3_add(d3_sub(ground->position, was->position), d3_sub(turned, arm)));
    quat turn = quat_mul(ground->rotation, quat_inverse(was->rotation));
    m->self.turn = v3_dot(quat_to_turn(turn), c->up);
    obstacle met;
    for (uint32_t slides = 0; slides < 2; slides++) {
        shift = v3_scale(shift, zoe__sweep_capsule(c, &m->stride.feet, shift, ground->id, &met));
        shift = v3_step(shift, met.normal, -v3_dot(shift, met.normal));
        note_obstacle(&m->touched, c, &met);
    }
    return ground;
}

/* Returns the level travel of this tick. */
static vec3 steer(mover *m, float acceleration) {
    vec3 before = level_part(&m->capsule, m->self.velocity);
    vec3 change = v3_sub(level_part(&m->capsule, m->input.velocity), before);
    float needed = v3_length(change);
    float share = 1; /* Of the change, on average over the tick. */
    if (needed > acceleration * m->dt) {
        change = v3_scale(change, acceleration * m->dt / needed);
        share = 0.5F;
    } else if (needed > 0) {
        share = 1 - needed / (2 * acceleration * m->dt);
    }
    m->self.velocity = v3_add(m->self.velocity, change);
    return v3_scale(v3_step(before, change, share), m->dt);
}

/* Steers, but slows a skid by no more than `braking`, and then takes the latest tick's knock. */
static vec3 steer_or_skid(mover *m, bool held) {
    zoe_character *self = &m->self;
    vec3 along = v3_unit_or(level_part(&m->capsule, self->skid), v3_all(0));
    float speed = min_f(v3_dot(self->skid, along), v3_dot(self->velocity, along));
    vec3 travel = steer(m, held ? m->desc.acceleration : m->desc.air_acceleration);
    self->skid = v3_all(0);
    if (speed > 0) {
        float least = max_f(speed - m->desc.braking * m->dt, 0);
        float steered = v3_dot(self->velocity, along);
        self->velocity = v3_step(self->velocity, along, max_f(least - steered, 0));
        self->skid = v3_scale(along, held ? least : clamp_f(steered, least, speed));
        /* As far as its body went, which keeps it just ahead of what goes on pushing. */
        travel = v3_step(travel, along, max_f(speed * m->dt - v3_dot(travel, along), 0));
    }
    if (v3_is_zero(m->knock.velocity))
        return travel;
    self->velocity = v3_add(self->velocity, m->knock.velocity);
    self->skid = v3_add(self->skid, level_part(&m->capsule, m->knock.velocity));
    return v3_add(travel, m->knock.shift);
}

/* Follows the arc exactly, through its apex and into its top speed, so that a jump is the same at
 * every tick rate. Returns the height gained. */
static float follow_arc(const mover *m, float gravity, float *speed) {
    float rising = clamp_f(zoe_jump_apex_time(*speed, gravity), 0, m->dt);
    float gained = zoe_jump_height_at(*speed, gravity, rising);
    if (rising == m->dt) {
        *speed -= gravity * rising;
        return gained;
    }
    float pull = gravity * m->desc.fall_multiplier;
    float start = clamp_f(*speed, -m->desc.max_fall_speed, 0);
    float falling = min_f((start + m->desc.max_fall_speed) / pull, m->dt - rising);
    *speed = start - pull * falling;
    return gained + zoe_jump_height_at(start, pull, falling) + *speed * (m->dt - rising - falling);
}

static void set_upward_speed(mover *m, float speed) {
    m->self.velocity = v3_step(level_part(&m->capsule, m->self.velocity), m->capsule.up, speed);
}

/* `ridden` is the velocity at which the ground has moved it already in this tick. */
static void fly(mover *m, vec3 travel, vec3 ridden, float gravity) {
    const capsule *c = &m->capsule;
    float speed = v3_dot(v3_add(m->self.velocity, m->self.carried), c->up);
    m->self.carried = level_part(c, m->self.carried);
    float rise = follow_arc(m, gravity, &speed) - v3_dot(ridden, c->up) * m->dt;
    travel = v3_step(travel, level_part(c, v3_sub(m->self.carried, ridden)), m->dt);
    /* The level part is made at the higher end, to clear what the true arc clears. */
    if (rise > 0)
        zoe__slide_upright(c, &m->desc, rise, &m->stride);
    zoe__slide_level(c, travel, c->up, &m->stride);
    if (rise <= 0)
        zoe__slide_upright(c, &m->desc, rise, &m->stride);
    bool stopped = m->stride.flags & (ZOE_CHARACTER_HIT_CEILING | ZOE_CHARACTER_WEDGED);
    set_upward_speed(m, stopped ? 0 : speed);
    m->self.carried = zoe__along_walls(&m->stride, m->self.carried);
}

/* A wall stops the velocity into it, all but what keeps up with a wall that gives way. */
static void heed_walls(mover *m) {
    if (m->stride.wall_count == 0)
        return;
    const obstacle *wall = &m->stride.walls[0];
    vec3 level = level_part(&m->capsule, m->self.velocity);
    vec3 unstopped = zoe__along_walls(&m->stride, level);
    float yielding =
        v3_dot(v3_sub(velocity_at(wall->body, wall->point), m->self.carried), wall->normal);
    if (zoe__rolls_away(&m->capsule, wall->body))
        yielding -= m->desc.push_force * m->dt * wall->body->traits->inverse_mass;
    float kept = min_f(max_f(yielding, v3_dot(level, wall->normal)), 0);
    m->self.velocity =
        v3_add(v3_sub(m->self.velocity, level), v3_step(unstopped, wall->normal, kept));
    m->stride.flags |= ZOE_CHARACTER_HIT_WALL;
}

static void note_ground(mover *m, bool flew) {
    const capsule *c = &m->capsule;
    const obstacle *ground = &m->stride.ground;
    zoe_character *self = &m->self;
    self->ground = ZOE_NO_ID;
    self->ground_pose = (zoe_pose){.rotation = quat_identity()};
    self->ground_normal = v3_all(0);
    if (!ground->body)
        return;
    const body *b = ground->body;
    vec3 underfoot = zoe__turns_underfoot(c, b) ? b->velocity : velocity_at(b, m->stride.feet);
    vec3 carried = v3_add(underfoot, conveyed_by(c, b));
    if (zoe__is_dragged_along(c, b))
        carried = level_part(c, self->carried);
    if (flew) {
        self->velocity = v3_add(self->velocity, v3_sub(self->carried, carried));
        m->stride.flags |= ZOE_CHARACTER_LANDED;
    }
    set_upward_speed(m, 0);
    self->carried = carried;
    self->ground = b->id;
    self->ground_pose = (zoe_pose){b->position, b->rotation};
    self->ground_normal = ground->normal;
}

/* Returns whether it flew. */
static bool walk_or_fly(mover *m, const body *ground) {
    const capsule *c = &m->capsule;
    zoe_character *self = &m->self;
    zoe_jump jump = zoe_jump_design(m->desc.jump_height, m->desc.jump_time);
    bool held = ground || self->flags & ZOE_CHARACTER_WEDGED;
    vec3 travel = steer_or_skid(m, held);
    if (held && m->input.jump) {
        /* A rising floor adds to a jump; a sinking one does not spoil it. */
        set_upward_speed(m, jump.speed - min_f(v3_dot(self->carried, c->up), 0));
        m->stride.flags |= ZOE_CHARACTER_JUMPED;
    }
    /* A game launches a character by giving it an upward velocity. */
    bool flies = !ground || v3_dot(self->velocity, c->up) > 1e-3F * (1 + v3_length(self->velocity));
    vec3 conveyed = ground ? conveyed_by(c, ground) : v3_all(0);
    if (flies)
        fly(m, travel, ground ? v3_sub(self->carried, conveyed) : v3_all(0), jump.gravity);
    else
        zoe__walk(c, &m->desc, v3_step(travel, conveyed, m->dt), self->ground_normal, &m->stride);
    return flies;
}

/* With no room it can still walk out, but keeps its height and its ground: it would take what it
 * overlaps for a floor, and climb it. */
static void crawl(mover *m, const body *ground) {
    m->stride.flags |= ZOE_CHARACTER_CRUSHED;
    zoe__slide_level(&m->capsule, steer_or_skid(m, true), m->capsule.up, &m->stride);
    set_upward_speed(m, 0);
    m->self.carried = v3_all(0);
    m->stride.ground = (obstacle){ground, m->stride.feet, m->self.ground_normal, 0};
}

void zoe__move(mover *m) {
    const capsule *c = &m->capsule;
    zoe_character *self = &m->self;
    m->stride = (stride){.feet = self->position};
    self->turn = 0;
    const body *ground = ride(m);
    /* Its body has made way for dynamic bodies already, and the move is about to follow it. */
    bool follows = m->body && !(self->flags & ZOE_CHARACTER_CRUSHED);
    uint32_t later = follows ? ZOE_QUERY_DYNAMIC | ZOE_QUERY_PARTICLE : 0;
    bool flew = false;
    if (zoe__escape(m, ~later)) {
        flew = walk_or_fly(m, ground);
        if (follows && !zoe__escape(m, later))
            m->stride.flags |= ZOE_CHARACTER_CRUSHED;
    } else {
        crawl(m, ground);
    }
    if (m->knock.crushes)
        m->stride.flags |= ZOE_CHARACTER_CRUSHED;
    heed_walls(m);
    note_ground(m, flew);
    zoe__note_stride(&m->touched, c, &m->stride);

    self->position = within_range(m->stride.feet);
    self->skid = within_speed(self->skid);
    self->velocity = within_speed(self->velocity);
    self->carried = within_speed(self->carried);
    self->flags = m->stride.flags;
}
