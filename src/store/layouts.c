/* What is stored of each struct, in the order of the file. A range is all that a tick can leave
 * there, and ANY stands where the struct has a check of its own, which the reader then calls. */
#include "store/fields.h"
#include "world/edits.h"
#include "world/world.h"

/* Edits are stored as they lie in memory, and the rest by the tables. A struct that changes needs
 * its table changed, a new FORMAT_VERSION, and a reader that still takes the old bytes. */
_Static_assert(BODY_STATE_BYTES == 124 && sizeof(body_props) == 84 && sizeof(contact) == 208 &&
                   sizeof(particle_contact) == 16 && sizeof(zoe_settings) == 88 &&
                   sizeof(spawn_value) == 160 && sizeof(joint_placing) == 192 &&
                   sizeof(joint_change) == 20 && sizeof(joint_state) == 72,
               "a stored struct has changed");

static const field settings_fields[] = {

    FIELD(zoe_settings, substeps, U32, ANY),          FIELD(zoe_settings, tick_rate, DOUBLE, ANY),
    FIELD(zoe_settings, limit_center, POSITION, ANY), FIELD(zoe_settings, limit_radius, FLOAT, ANY),
    FIELD(zoe_settings, gravity, VEC3, ANY),          FIELD(zoe_settings, wind, VEC3, ANY),
    FIELD(zoe_settings, hit_speed, FLOAT, ANY),       FIELD(zoe_settings, sleep, U32, 0, 1),
    FIELD(zoe_settings, planar, U32, 0, 1),           FIELD(zoe_settings, strict, U32, 0, 1),
};
const layout zoe__settings_layout = LAYOUT(settings_fields);

static const field mark_fields[] = {
    FIELD(stream_mark, stream, U64, 0, ZOE_MAX_STREAM),
    FIELD(stream_mark, counter, U64, 1, (double)ZOE_FIRST_AUTOMATIC_ID),
};
const layout zoe__mark_layout = LAYOUT(mark_fields);

static const field props_fields[] = {

    FIELD(body_props, motion, U32, ANY),
    FIELD(body_props, torque, VEC3, ANY),
    FIELD(body_props, surface_velocity, VEC3, ANY),
    FIELD(body_props, density, FLOAT, ANY),
    FIELD(body_props, mass, FLOAT, ANY),
    FIELD(body_props, friction, FLOAT, ANY),
    FIELD(body_props, restitution, FLOAT, ANY),
    FIELD(body_props, rolling_resistance, FLOAT, ANY),
    FIELD(body_props, drag, FLOAT, ANY),
    FIELD(body_props, quadratic_drag, FLOAT, ANY),
    FIELD(body_props, spin_drag, FLOAT, ANY),
    FIELD(body_props, gravity_scale, FLOAT, ANY),
    FIELD(body_props, fall_multiplier, FLOAT, ANY),
    FIELD(body_props, category, U32, ANY),
    FIELD(body_props, mask, U32, ANY),
    FIELD(body_props, locks, U32, ANY),
    FIELD(body_props, flags, U32, ANY),
};
const layout zoe__props_layout = LAYOUT(props_fields);

static const field body_fields[] = {
    FIELD(body, id, U64, ANY),
    FIELD(body, position, POSITION, WITHIN(ZOE_MAX_POSITION)),
    FIELD(body, rotation, ROTATION, ANY),
    FIELD(body, velocity, VEC3, WITHIN(ZOE_MAX_SPEED)),
    FIELD(body, spin, VEC3, WITHIN(ZOE_MAX_SPEED)),
    FIELD(body, marks, U32, 0, STORED_MARKS),
    FIELD(body, force, VEC3, WITHIN(MAX_FORCE)),
    FIELD(body, next_force, VEC3, WITHIN(MAX_FORCE)),
    FIELD(body, next_torque, VEC3, WITHIN(MAX_FORCE)),
    FIELD(body, rest_time, FLOAT, ANY),
    FIELD(body, trend, FLOAT, ANY),
    FIELD(body, trend_time, FLOAT, ANY),
};
const layout zoe__body_layout = LAYOUT(body_fields);

static const field contact_fields[] = {
    FIELD(contact, partner, U64, ANY),
    FIELD(contact, part, U32, ANY),
    FIELD(contact, partner_part, U32, ANY),
    FIELD(contact, normal, VEC3, WITHIN(2)),
    FIELD(contact, count, U16, 1, MANIFOLD_POINTS),
    FIELD(contact, flags, U16, 0, CONTACT_TOUCHING | CONTACT_KEPT | CONTACT_EMBEDDED),
    FIELD(contact, offset, VEC3, ANY),
    FIELD(contact, friction, FLOAT, 0, 2e6),
    RENAMED("grip", contact, tangent_impulse, VEC3, ANY),
    FIELD(contact, restitution, FLOAT, 0, 1),
    RENAMED("torque", contact, angular_impulse, VEC3, ANY),
    RENAMED("total", contact, total_impulse, FLOAT, ANY),
    RENAMED("impulses", contact, normal_impulses, FLOATS, ANY),
};
const layout zoe__contact_layout = LAYOUT(contact_fields);

static const field point_fields[] = {
    FIELD(contact_point, arm, VEC3, ANY),
    FIELD(contact_point, gap, FLOAT, ANY),
};
const layout zoe__point_layout = LAYOUT(point_fields);

static const field memo_fields[] = {
    FIELD(manifold_cache, gaps, FLOATS, ANY),
    FIELD(manifold_cache, rotation, ROTATION, ANY),
    FIELD(manifold_cache, partner_rotation, ROTATION, ANY),
};
const layout zoe__memo_layout = LAYOUT(memo_fields);

static const field touch_fields[] = {
    FIELD(particle_contact, partner, U64, ANY),
    FIELD(particle_contact, impulse, FLOAT, ANY),
};
const layout zoe__touch_layout = LAYOUT(touch_fields);

#define SPEC(name, member, type) \
    { name, offsetof(joint_spec, member), FIELD_##type, ANY }
#define TUNING(member, type) SPEC(#member, tuning.member, type)

static const field joint_fields[] = {
    SPEC("type", type, U32),
    SPEC("a", bodies[0], U64),
    SPEC("b", bodies[1], U64),
    SPEC("frame_a.position", anchors[0], VEC3),
    SPEC("frame_a.rotation", frames[0], ROTATION),
    SPEC("frame_b.position", anchors[1], VEC3),
    SPEC("frame_b.rotation", frames[1], ROTATION),
    TUNING(collide, U32),
    TUNING(low, FLOAT),
    TUNING(high, FLOAT),
    TUNING(swing_limit, FLOAT),
    TUNING(motor.mode, U32),
    TUNING(motor.speed, FLOAT),
    TUNING(motor.position, FLOAT),
    TUNING(motor.max_force, FLOAT),
    TUNING(spring.hertz, FLOAT),
    TUNING(spring.damping_ratio, FLOAT),
    TUNING(spring.rest, FLOAT),
    TUNING(break_force, FLOAT),
    TUNING(break_torque, FLOAT),
};
const layout zoe__joint_layout = LAYOUT(joint_fields);

static const field joint_state_fields[] = {
    FIELD(joint_state, angle, DOUBLE, ANY),
    FIELD(joint_state, force, VEC3, ANY),
    FIELD(joint_state, torque, VEC3, ANY),
    RENAMED("push", joint_state, linear_impulse, VEC3, ANY),
    RENAMED("twist", joint_state, angular_impulse, VEC3, ANY),
    RENAMED("limit", joint_state, limit_impulse, FLOAT, ANY),
    RENAMED("motor", joint_state, motor_impulse, FLOAT, ANY),
    RENAMED("spring", joint_state, spring_impulse, FLOAT, ANY),
    RENAMED("swing", joint_state, swing_impulse, FLOAT, ANY),
};
const layout zoe__joint_state_layout = LAYOUT(joint_state_fields);

static const field event_fields[] = {
    FIELD(zoe_event, kind, U32, ANY),       FIELD(zoe_event, status, U32, ANY),
    FIELD(zoe_event, a, U64, ANY),          FIELD(zoe_event, b, U64, ANY),
    FIELD(zoe_event, point, POSITION, ANY), FIELD(zoe_event, normal, VEC3, ANY),
    FIELD(zoe_event, speed, FLOAT, ANY),    FIELD(zoe_event, impulse, FLOAT, ANY),
};
const layout zoe__event_layout = LAYOUT(event_fields);

static const field shape_fields[] = {

    FIELD(zoe_shape_desc, type, U32, ANY),          FIELD(zoe_shape_desc, radius, FLOAT, ANY),
    FIELD(zoe_shape_desc, half_height, FLOAT, ANY), FIELD(zoe_shape_desc, half_extents, VEC3, ANY),
    FIELD(zoe_shape_desc, point_count, U32, ANY),   FIELD(zoe_shape_desc, triangle_count, U32, ANY),
    FIELD(zoe_shape_desc, part_count, U32, ANY),    FIELD(zoe_shape_desc, columns, U32, ANY),
    FIELD(zoe_shape_desc, rows, U32, ANY),          FIELD(zoe_shape_desc, spacing_x, FLOAT, ANY),
    FIELD(zoe_shape_desc, spacing_z, FLOAT, ANY),
};
const layout zoe__shape_layout = LAYOUT(shape_fields);

static const field part_fields[] = {

    FIELD(zoe_shape_part, position, VEC3, ANY),
    FIELD(zoe_shape_part, rotation, ROTATION, ANY),
    FIELD(zoe_shape_part, relative_density, FLOAT, ANY),
    FIELD(zoe_shape_part, friction, FLOAT, ANY),
    FIELD(zoe_shape_part, restitution, FLOAT, ANY),
};
const layout zoe__part_layout = LAYOUT(part_fields);
