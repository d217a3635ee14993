/* The fields of each record, in the order of the file. Add at the end of a list, and outside the
 * run of first fields in the struct. The numbers that describe the first fields never change. A
 * range is all that a tick can leave there. */
#include "world/edits.h"
#include "world/world.h"

#define LAYOUT(name, fields, first_count, first_offset, first_size) \
    { name, fields, COUNT_OF(fields), first_count, first_offset, first_size }

static const zoe_settings initial_settings = ZOE_SETTINGS_INIT;
static const zoe_body_desc initial_body = ZOE_BODY_DESC_INIT;
static const zoe_joint_desc initial_joint = ZOE_JOINT_DESC_INIT;
static const zoe_shape_desc initial_shape = ZOE_SHAPE_DESC_INIT;
static const zoe_shape_part initial_part = ZOE_SHAPE_PART_INIT;

/* A field whose default is that of the same member of a descriptor. */
#define DESCRIBED(defaults, owner, member, kind, ...) \
    FIELD(owner, member, kind, __VA_ARGS__, .initial = &(defaults).member)

/* ---- The world */

#define SETTING(...) DESCRIBED(initial_settings, zoe_settings, __VA_ARGS__)
static const field settings_fields[] = {
    SETTING(substeps, U32, RANGE(1, 1000)),
    SETTING(tick_rate, DOUBLE, RANGE(1, 100000)),
    SETTING(limit_center, POSITION, WITHIN(ZOE_MAX_POSITION)),
    SETTING(limit_radius, FLOAT, RANGE(0, ZOE_MAX_POSITION)),
    SETTING(gravity, VEC3, WITHIN(1e6F)),
    SETTING(wind, VEC3, WITHIN(ZOE_MAX_SPEED)),
    SETTING(hit_speed, FLOAT, RANGE(0, FLT_MAX)),
    SETTING(sleep, U32, RANGE(0, 1)),
    SETTING(planar, U32, RANGE(0, 1)),
    SETTING(strict, U32, RANGE(0, 1)),
    SETTING(max_effort, U32, RANGE(1, 1000000)),
    SETTING(sleep_speed, FLOAT, RANGE(0, ZOE_MAX_SPEED)),
    SETTING(sleep_time, FLOAT, RANGE(0, 100)),
    SETTING(bounce_speed, FLOAT, RANGE(0, ZOE_MAX_SPEED)),
};
const record_layout zoe__settings_layout =
    LAYOUT("the record of settings", settings_fields, 10, offsetof(zoe_settings, substeps), 80);

static const field mark_fields[] = {
    FIELD(stream_mark, stream, U64, RANGE(0, ZOE_MAX_STREAM)),
    FIELD(stream_mark, counter, U64, RANGE(1, ZOE_FIRST_AUTOMATIC_ID)),
};
const record_layout zoe__mark_layout = LAYOUT("a stream", mark_fields, 2, 0, 16);

static const field overlap_fields[] = {
    FIELD_NAMED("sensor", tree_leaf, major, U64, FINITE),
    FIELD_NAMED("other", tree_leaf, minor, U64, FINITE),
};
const record_layout zoe__overlap_layout =
    LAYOUT("an overlap", overlap_fields, 2, offsetof(tree_leaf, major), 16);

static const field event_fields[] = {
    FIELD(zoe_event, kind, U32, FINITE),       FIELD(zoe_event, status, U32, FINITE),
    FIELD(zoe_event, a, U64, FINITE),          FIELD(zoe_event, b, U64, FINITE),
    FIELD(zoe_event, point, POSITION, FINITE), FIELD(zoe_event, normal, VEC3, FINITE),
    FIELD(zoe_event, speed, FLOAT, FINITE),    FIELD(zoe_event, impulse, FLOAT, FINITE),
};
const record_layout zoe__event_layout = LAYOUT("an event", event_fields, 8, 0, 68);

/* ---- Bodies, from the lists in traits.h and body.h */

#define PROP(kind, member, ...) DESCRIBED(initial_body, body_props, member, kind, __VA_ARGS__),
#define OWN_PROP(kind, member, ...) FIELD(body_props, member, kind, __VA_ARGS__),
const field zoe__props_fields[PROP_COUNT] = {STORED_PROPS(PROP, OWN_PROP)};
const record_layout zoe__props_layout =
    LAYOUT("a record of properties", zoe__props_fields, 17, 0, 84);
#define IN_STEP(kind, member, ...)                                                     \
    _Static_assert(offsetof(zoe_body_desc, member) - offsetof(zoe_body_desc, group) == \
                       offsetof(body_props, member) - offsetof(body_props, group),     \
                   "the later properties lie as they do in the descriptor");
LATER_PROPS(IN_STEP)

#define GIVEN(kind, member, ...) DESCRIBED(initial_body, body, member, kind, __VA_ARGS__),
#define OWN(kind, member, ...) FIELD(body, member, kind, __VA_ARGS__),
static const field body_fields[] = {BODY_STATE(GIVEN, OWN)};
const record_layout zoe__body_layout = LAYOUT("a body", body_fields, 12, offsetof(body, id), 124);

#define SPAWNED(kind, member, ...) DESCRIBED(initial_body, spawn_value, member, kind, __VA_ARGS__),
static const field spawn_fields[] = {BODY_STATE(SPAWNED, SKIP_FIELD)
                                         SPAWNED(U32, asleep, RANGE(0, 1))};
const record_layout zoe__spawn_layout = LAYOUT("a spawn", spawn_fields, 5, 0, 76);

/* ---- The solver's caches. Only the physics revision that wrote them reads them, so a new one may
 * change these records in any way. All their fields count as first. */

#define CACHE_LAYOUT(name, fields, size) LAYOUT(name, fields, COUNT_OF(fields), 0, size)

static const field contact_fields[] = {
    FIELD(contact, partner, U64, FINITE),
    FIELD(contact, part, U32, FINITE),
    FIELD(contact, partner_part, U32, FINITE),
    FIELD(contact, normal, VEC3, WITHIN(2)),
    FIELD(contact, count, U8, RANGE(1, MANIFOLD_POINTS)),
    FIELD(contact, flags, U8, RANGE(0, CONTACT_TOUCHING | CONTACT_KEPT | CONTACT_EMBEDDED)),
    FIELD(contact, overlap, U16, FINITE),
    FIELD(contact, offset, VEC3, FINITE),
    FIELD(contact, friction, FLOAT, RANGE(0, 2e6)),
    FIELD_NAMED("grip", contact, tangent_impulse, VEC3, FINITE),
    FIELD(contact, restitution, FLOAT, RANGE(0, 1)),
    FIELD_NAMED("torque", contact, angular_impulse, VEC3, FINITE),
    FIELD_NAMED("total", contact, total_impulse, FLOAT, FINITE),
    FIELD_NAMED("impulses", contact, normal_impulses, FLOATS, FINITE),
    FIELD(contact, steady_impulse, FLOATS, FINITE),
};
const record_layout zoe__contact_layout =
    CACHE_LAYOUT("a contact", contact_fields, offsetof(contact, points));

static const field point_fields[] = {
    FIELD(contact_point, arm, VEC3, FINITE),
    FIELD(contact_point, gap, FLOAT, FINITE),
};
const record_layout zoe__point_layout =
    CACHE_LAYOUT("a point", point_fields, sizeof(contact_point));

static const field manifold_cache_fields[] = {
    FIELD(manifold_cache, gaps, FLOATS, FINITE),
    FIELD(manifold_cache, rotation, ROTATION, FINITE),
    FIELD(manifold_cache, partner_rotation, ROTATION, FINITE),
};
const record_layout zoe__manifold_cache_layout =
    CACHE_LAYOUT("a kept manifold", manifold_cache_fields, sizeof(manifold_cache));

static const field particle_contact_fields[] = {
    FIELD(particle_contact, partner, U64, FINITE),
    FIELD(particle_contact, impulse, FLOAT, FINITE),
};
const record_layout zoe__particle_contact_layout =
    CACHE_LAYOUT("a particle contact", particle_contact_fields, offsetof(particle_contact, index));

/* ---- Joints. The record is a whole_joint. Its ranges depend on its type: see zoe__check_joint. */

#define SPEC(name, member, kind) FIELD_NAMED(name, joint_spec, member, kind, UNCHECKED)
#define TUNING(member, kind)                                         \
    FIELD_NAMED(#member, joint_spec, tuning.member, kind, UNCHECKED, \
                .initial = &initial_joint.member)

#define EXTRA(member, kind)                                           \
    FIELD_NAMED(#member, whole_joint, extras.member, kind, UNCHECKED, \
                .initial = &zoe__no_extras.member)
#define AXIS(which, member, kind)                                                          \
    FIELD_NAMED("axes[" #which "]." #member, whole_joint, extras.axes[which].member, kind, \
                UNCHECKED)

static const field joint_fields[] = {
    SPEC("type", type, U32),
    SPEC("a", bodies[0], U64),
    SPEC("b", bodies[1], U64),
    SPEC("frame_a.position", anchors[0], VEC3),
    SPEC("frame_a.rotation", frames[0], ROTATION),
    SPEC("frame_b.position", anchors[1], VEC3),
    SPEC("frame_b.rotation", frames[1], ROTATION),
    SPEC("collide", tuning.collide, U32),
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
    EXTRA(friction, FLOAT),
    EXTRA(ratio, FLOAT),
    EXTRA(drive.rotation, ROTATION),
    EXTRA(drive.hertz, FLOAT),
    EXTRA(drive.damping_ratio, FLOAT),
    EXTRA(drive.max_torque, FLOAT),
    AXIS_FIELDS(AXIS, 0),
    AXIS_FIELDS(AXIS, 1),
    AXIS_FIELDS(AXIS, 2),
    AXIS_FIELDS(AXIS, 3),
    AXIS_FIELDS(AXIS, 4),
    AXIS_FIELDS(AXIS, 5),
};
const record_layout zoe__joint_layout = LAYOUT("a joint", joint_fields, 20, 0, 128);
_Static_assert(offsetof(whole_joint, extras) == 128, "a joint's later fields are its extras");

static const field joint_state_fields[] = {
    FIELD(joint_state, angle, DOUBLE, FINITE),
    FIELD(joint_state, force, VEC3, FINITE),
    FIELD(joint_state, torque, VEC3, FINITE),
    FIELD_NAMED("push", joint_state, linear_impulse, VEC3, FINITE),
    FIELD_NAMED("twist", joint_state, angular_impulse, VEC3, FINITE),
    FIELD_NAMED("limit", joint_state, limit_impulse, FLOAT, FINITE),
    FIELD_NAMED("motor", joint_state, motor_impulse, FLOAT, FINITE),
    FIELD_NAMED("spring", joint_state, spring_impulse, FLOAT, FINITE),
    FIELD_NAMED("swing", joint_state, swing_impulse, FLOAT, FINITE),
    FIELD(joint_state, firmness, FLOAT, RANGE(0, 1 << 2 * (EFFORT_LEVELS - 1 + MOST_INNER_LEVEL))),
    FIELD(joint_state, springing, U32, RANGE(0, 1)),
};
const record_layout zoe__joint_state_layout =
    LAYOUT("a joint's state", joint_state_fields, 9, 0, 72);

/* ---- Shapes. Making one checks these values. */

#define SHAPE(member, kind) DESCRIBED(initial_shape, zoe_shape_desc, member, kind, FINITE)
static const field shape_fields[] = {
    SHAPE(type, U32),          SHAPE(radius, FLOAT),    SHAPE(half_height, FLOAT),
    SHAPE(half_extents, VEC3), SHAPE(point_count, U32), SHAPE(triangle_count, U32),
    SHAPE(part_count, U32),    SHAPE(columns, U32),     SHAPE(rows, U32),
    SHAPE(spacing_x, FLOAT),   SHAPE(spacing_z, FLOAT), SHAPE(material_count, U32),
    SHAPE(scale, VEC3),
};
const record_layout zoe__shape_layout =
    LAYOUT("a shape", shape_fields, 11, offsetof(zoe_shape_desc, type), 52);

#define PART(member, kind) DESCRIBED(initial_part, zoe_shape_part, member, kind, FINITE)
static const field part_fields[] = {
    PART(position, VEC3),  PART(rotation, ROTATION), PART(relative_density, FLOAT),
    PART(friction, FLOAT), PART(restitution, FLOAT),
};
const record_layout zoe__part_layout =
    LAYOUT("a part", part_fields, 5, offsetof(zoe_shape_part, position), 40);
