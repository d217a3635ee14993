/* One move of a character: ride the ground, get out of overlaps, steer, walk or fly, and push.
 *
 * A platform carries a character by the change in its pose since the latest move, not by its
 * velocity, so the character stays on its spot however the platform is driven. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/rotation.h"
#include "query/stride.h"
#include "world/edits.h"

#include <zoetrope/motion.h>

enum {
    FIRST_CHARACTER_DESC_SIZE = 68,
    FIRST_CHARACTER_SIZE = 120,
    FIRST_INPUT_SIZE = 20
};

typedef struct mover {
    zoe_character_desc desc;
    zoe_character_input input;
    zoe_character self;
    capsule capsule;
    stride stride;
    float dt;
} mover;

void zoe_character_desc_init(zoe_character_desc *desc, size_t size) {
    const zoe_character_desc defaults = ZOE_CHARACTER_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

void zoe_character_init(zoe_character *character, size_t size) {
    const zoe_character defaults = ZOE_CHARACTER_INIT;
    zoe__init_desc(&defaults, sizeof defaults, character, size);
}

void zoe_character_input_init(zoe_character_input *input, size_t size) {
    const zoe_character_input defaults = ZOE_CHARACTER_INPUT_INIT;
    zoe__init_desc(&defaults, sizeof defaults, input, size);
}

#define CHECK_FIELD(field, low, high) \
    TRY(zoe__check_range(#field, (double)desc->field, (double)(low), (double)(high)))

/* Also makes `up` unit. */
static zoe_status check_desc(zoe_character_desc *desc) {
    CHECK_FIELD(radius, 0.01F, 100);
    CHECK_FIELD(height, 2 * desc->radius, 1000);
    CHECK_FIELD(max_slope, 0, 1.5F);
    CHECK_FIELD(step_height, 0, 1000);
    CHECK_FIELD(snap_distance, 0, 1000);
    CHECK_FIELD(acceleration, 0, INFINITY);
    CHECK_FIELD(air_acceleration, 0, INFINITY);
    CHECK_FIELD(jump_height, 1e-3F, 1000);
    CHECK_FIELD(jump_time, 0.01F, 1000);
    CHECK_FIELD(fall_multiplier, 0.01F, 100);
    CHECK_FIELD(max_fall_speed, 0, ZOE_MAX_SPEED);
    CHECK_FIELD(push_force, 0, 1e12F);
    CHECK_FIELD(mass, 0, 1e9F);
    TRY(zoe__check_vec3("up", desc->up, FLT_MAX));
    if (v3_is_zero(desc->up))
        return FAIL(ZOE_ERROR_ARGUMENT, "up must not be zero");
    dvec3 up = d3(desc->up);
    desc->up = d3_round(d3_scale(up, 1 / sqrt(d3_dot(up, up))));
    return ZOE_OK;
}

static zoe_status check_character(zoe_character *self) {
    TRY(zoe__check_position("position", self->position));
    TRY(zoe__check_vec3("velocity", self->velocity, ZOE_MAX_SPEED));
    TRY(zoe__check_vec3("carried", self->carried, ZOE_MAX_SPEED));
    TRY(zoe__check_vec3("ground_normal", self->ground_normal, 1.001F));
    TRY(zoe__check_position("ground_pose.position", self->ground_pose.position));
    return zoe__check_rotation("ground_pose.rotation", &self->ground_pose.rotation);
}

static vec3 velocity_at(const body *b, dvec3 point) {
    return v3_add(b->velocity, v3_cross(b->spin, dv3_sub(point, body_center(b))));
}

static vec3 conveyed_by(const capsule *c, const body *b) {
    return level_part(c, quat_rotate(b->rotation, b->traits->props.surface_velocity));
}

/* Returns the ground, or NULL if it has gone. */
static const body *ride(mover *m) {
    const capsule *c = &m->capsule;
    const body *ground = zoe__world_find(c->in.world, m->self.ground, NULL);
    if (!ground)
        return NULL;
    /* The centre of the round foot keeps its distance from a platform that tilts. */
    const zoe_pose *was = &m->self.ground_pose;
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
    float kept = min_f(max_f(yielding, v3_dot(level, wall->normal)), 0);
    m->self.velocity =
        v3_add(v3_sub(m->self.velocity, level), v3_step(unstopped, wall->normal, kept));
    m->stride.flags |= ZOE_CHARACTER_HIT_WALL;
}

static vec3 within_speed(vec3 v) {
    return v3_min(v3_max(v, v3_all(-ZOE_MAX_SPEED)), v3_all(ZOE_MAX_SPEED));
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
    vec3 carried = v3_add(velocity_at(b, m->stride.feet), conveyed_by(c, b));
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

static void move(mover *m) {
    const capsule *c = &m->capsule;
    zoe_character *self = &m->self;
    m->stride = (stride){.feet = self->position};
    self->turn = 0;
    const body *ground = ride(m);
    if (!zoe__free_capsule(c, &m->stride.feet))
        m->stride.flags |= ZOE_CHARACTER_CRUSHED;

    zoe_jump jump = zoe_jump_design(m->desc.jump_height, m->desc.jump_time);
    bool held = ground || self->flags & ZOE_CHARACTER_WEDGED;
    vec3 travel = steer(m, held ? m->desc.acceleration : m->desc.air_acceleration);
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
    heed_walls(m);
    note_ground(m, flies);

    dvec3 feet = m->stride.feet;
    self->position = (dvec3){min_d(max_d(feet.x, -ZOE_MAX_POSITION), ZOE_MAX_POSITION),
                             min_d(max_d(feet.y, -ZOE_MAX_POSITION), ZOE_MAX_POSITION),
                             min_d(max_d(feet.z, -ZOE_MAX_POSITION), ZOE_MAX_POSITION)};
    self->velocity = within_speed(self->velocity);
    self->carried = within_speed(self->carried);
    self->flags = m->stride.flags;
}

/* Brings the body up to the speed that the player wants, as far as the character's strength goes.
 * The push is at the height of the centre of mass, so a crate slides rather than tips. It is a
 * force and not an impulse, which would make even a body that friction holds creep. */
static zoe_status push(const mover *m, const obstacle *wall, zoe_edits *edits) {
    const body *b = wall->body;
    vec3 inward = v3_neg(wall->normal);
    vec3 arm = level_part(&m->capsule, dv3_sub(wall->point, body_center(b)));
    dvec3 point = dv3_add(body_center(b), arm);
    vec3 wanted = v3_add(m->input.velocity, m->self.carried);
    float lacking = v3_dot(v3_sub(wanted, velocity_at(b, point)), inward);
    mat3 root = zoe__body_spin_root(b, body_locks(b, &m->capsule.in.world->settings));
    vec3 twist = mat3_unapply(&root, v3_cross(arm, inward));
    float needed = lacking / (m->dt * (b->traits->inverse_mass + v3_dot(twist, twist)));
    float force = min_f(needed, m->desc.push_force);
    return force > 0 ? zoe_add_force_at(edits, b->id, v3_scale(inward, force), point) : ZOE_OK;
}

static zoe_status write_pushes(const mover *m, zoe_edits *edits) {
    const obstacle *walls = m->stride.walls;
    for (uint32_t i = 0; i < m->stride.wall_count; i++) {
        bool pushable = walls[i].body->traits->pushed;
        for (uint32_t k = 0; k < i; k++)
            pushable &= walls[k].body != walls[i].body;
        if (pushable)
            TRY(push(m, &walls[i], edits));
    }
    const obstacle *ground = &m->stride.ground;
    if (!ground->body || !ground->body->traits->pushed || m->desc.mass == 0)
        return ZOE_OK;
    vec3 weight = v3_scale(m->capsule.in.world->settings.gravity, m->desc.mass);
    return zoe_add_force_at(edits, ground->body->id, weight, ground->point);
}

static zoe_status write_all_pushes_or_none(const mover *m, zoe_edits *edits) {
    size_t used = edits->used;
    size_t count = edits->count;
    zoe_status status = write_pushes(m, edits);
    if (status != ZOE_OK) {
        edits->used = used;
        edits->count = count;
    }
    return status;
}

zoe_status zoe_character_move(const zoe_world *world, const zoe_character_desc *desc,
                              const zoe_query_filter *filter, const zoe_character_input *input,
                              zoe_character *character, zoe_edits *edits) {
    DEFAULT_FLOAT_MODE();
    mover m = {.desc = ZOE_CHARACTER_DESC_INIT,
               .input = ZOE_CHARACTER_INPUT_INIT,
               .self = ZOE_CHARACTER_INIT};
    TRY(zoe__read_desc("zoe_character_desc", desc, FIRST_CHARACTER_DESC_SIZE, &m.desc,
                       sizeof m.desc));
    TRY(zoe__read_desc("zoe_character_input", input, FIRST_INPUT_SIZE, &m.input, sizeof m.input));
    TRY(zoe__read_desc("zoe_character", character, FIRST_CHARACTER_SIZE, &m.self, sizeof m.self));
    TRY(check_desc(&m.desc));
    TRY(zoe__check_vec3("the input's velocity", m.input.velocity, ZOE_MAX_SPEED));
    TRY(check_character(&m.self));
    TRY(zoe__open_scope(world, filter, &m.capsule.in));
    zoe__shape_capsule(&m.capsule, m.desc.up, m.desc.radius, m.desc.height, m.desc.max_slope);
    m.dt = (float)(1 / world->settings.tick_rate);

    move(&m);
    if (edits)
        TRY(write_all_pushes_or_none(&m, edits));
    return zoe__write_desc("zoe_character", &m.self, sizeof m.self, FIRST_CHARACTER_SIZE,
                           character);
}
