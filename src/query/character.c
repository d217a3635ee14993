/* The public calls of the character mover, and the checks of what they are given. */
#include "base/error.h"
#include "base/float_mode.h"
#include "query/presence.h"
#include "query/pushes.h"
#include "world/edits.h"

enum {
    FIRST_CHARACTER_DESC_SIZE = 68,
    FIRST_CHARACTER_SIZE = 120,
    BODY_CHARACTER_SIZE = 160,
    FIRST_INPUT_SIZE = 20
};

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
static zoe_status check_desc(zoe_character_desc *desc, bool has_body) {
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
    CHECK_FIELD(mass, has_body ? 1e-3F : 0, 1e9F);
    CHECK_FIELD(braking, 0, INFINITY);
    CHECK_FIELD(crush_force, 0, INFINITY);
    TRY(zoe__check_vec3("up", desc->up, FLT_MAX));
    if (v3_is_zero(desc->up))
        return FAIL(ZOE_ERROR_ARGUMENT, "up must not be zero");
    dvec3 up = d3(desc->up);
    desc->up = d3_round(d3_scale(up, 1 / sqrt(d3_dot(up, up))));
    return ZOE_OK;
}

static zoe_status read_character(const zoe_character *given, zoe_character *self) {
    *self = (zoe_character)ZOE_CHARACTER_INIT;
    TRY(zoe__read_desc("zoe_character", given, FIRST_CHARACTER_SIZE, self, sizeof *self));
    TRY(zoe__check_range("has_body", self->has_body, 0, 1));
    TRY(zoe__check_range("reserved", self->reserved, 0, 0));
    TRY(zoe__check_vec3("body_velocity", self->body_velocity, ZOE_MAX_SPEED));
    TRY(zoe__check_vec3("skid", self->skid, ZOE_MAX_SPEED));
    TRY(zoe__check_position("position", self->position));
    TRY(zoe__check_vec3("velocity", self->velocity, ZOE_MAX_SPEED));
    TRY(zoe__check_vec3("carried", self->carried, ZOE_MAX_SPEED));
    TRY(zoe__check_vec3("ground_normal", self->ground_normal, 1.001F));
    TRY(zoe__check_position("ground_pose.position", self->ground_pose.position));
    return zoe__check_rotation("ground_pose.rotation", &self->ground_pose.rotation);
}

static zoe_status write_character(const zoe_character *self, zoe_character *given) {
    return zoe__write_desc("zoe_character", self, sizeof *self, FIRST_CHARACTER_SIZE, given);
}

/* Sets the description, the character, and the capsule but for its scope. */
static zoe_status read_mover(const zoe_character_desc *desc, const zoe_character *character,
                             bool gets_body, mover *m) {
    m->desc = (zoe_character_desc)ZOE_CHARACTER_DESC_INIT;
    TRY(zoe__read_desc("zoe_character_desc", desc, FIRST_CHARACTER_DESC_SIZE, &m->desc,
                       sizeof m->desc));
    TRY(read_character(character, &m->self));
    TRY(check_desc(&m->desc, gets_body || m->self.has_body));
    zoe__shape_capsule(&m->capsule, &m->desc);
    return ZOE_OK;
}

static zoe_status write_all_edits_or_none(const mover *m, const drive *driven, zoe_edits *edits) {
    const zoe_edits before = *edits;
    zoe_status status = zoe__write_pushes(m, edits);
    if (status == ZOE_OK && m->body)
        status = zoe__write_drive(m, driven, edits);
    if (status != ZOE_OK) {
        while (edits->shape_count > before.shape_count)
            zoe_shape_release((zoe_shape *)edits->shapes[--edits->shape_count]);
        edits->used = before.used;
        edits->count = before.count;
    }
    return status;
}

zoe_status zoe_character_move_touching(const zoe_world *world, const zoe_character_desc *desc,
                                       const zoe_query_filter *filter,
                                       const zoe_character_input *input, zoe_character *character,
                                       zoe_edits *edits, zoe_touch *touches, size_t capacity,
                                       size_t *count) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(count);
    REQUIRE_ARRAY(touches, capacity);
    mover m = {.input = ZOE_CHARACTER_INPUT_INIT};
    TRY(read_mover(desc, character, false, &m));
    TRY(zoe__read_desc("zoe_character_input", input, FIRST_INPUT_SIZE, &m.input, sizeof m.input));
    TRY(zoe__check_vec3("the input's velocity", m.input.velocity, ZOE_MAX_SPEED));
    TRY(zoe__open_scope(world, filter, &m.capsule.in));
    m.dt = (float)(1 / world->settings.tick_rate);
    TRY(zoe__find_presence(&m));
    m.capsule.own = m.body;
    contact_list blows;
    TRY(zoe__list_contacts(world, m.body, &blows));

    if (m.body)
        m.knock = zoe__find_knock(&m, &blows);
    zoe__move(&m);
    drive driven = {0};
    if (m.body) {
        driven = zoe__plan_drive(&m);
        m.self.body_velocity = driven.outcome;
    }
    zoe_status status = edits ? write_all_edits_or_none(&m, &driven, edits) : ZOE_OK;
    if (status == ZOE_OK) {
        *count = zoe__list_touches(&m.touched, world, &blows, touches, capacity);
        status = write_character(&m.self, character);
    }
    zoe__release_contacts(&blows);
    return status;
}

zoe_status zoe_character_move(const zoe_world *world, const zoe_character_desc *desc,
                              const zoe_query_filter *filter, const zoe_character_input *input,
                              zoe_character *character, zoe_edits *edits) {
    size_t count = 0;
    return zoe_character_move_touching(world, desc, filter, input, character, edits, NULL, 0,
                                       &count);
}

zoe_status zoe_character_spawn(zoe_edits *edits, const zoe_character_desc *desc, zoe_body_id id,
                               zoe_character *character) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(edits);
    mover m = {0};
    TRY(read_mover(desc, character, true, &m));
    if (character->struct_size < BODY_CHARACTER_SIZE)
        return FAIL(ZOE_ERROR_ARGUMENT, "zoe_character.struct_size is %u, but a body needs %d",
                    character->struct_size, BODY_CHARACTER_SIZE);
    if (m.self.has_body)
        return FAIL(ZOE_ERROR_ARGUMENT, "has_body is set: the character has a body already");
    TRY(zoe__spawn_presence(&m, id, edits));
    return write_character(&m.self, character);
}

zoe_status zoe_character_despawn(zoe_edits *edits, zoe_character *character) {
    DEFAULT_FLOAT_MODE();
    zoe_character self;
    TRY(read_character(character, &self));
    if (!self.has_body)
        return FAIL(ZOE_ERROR_ARGUMENT, "has_body is 0: the character has no body");
    TRY(zoe_despawn(edits, self.body));
    self.has_body = 0;
    self.body = ZOE_NO_ID;
    self.body_velocity = v3_all(0);
    return write_character(&self, character);
}
