/* The table of edits, after the checks and the changes that its rows name. */
#include "world/edit_kinds.h"

#include "base/error.h"
#include "base/rotation.h"
#include "world/body_edits.h"
#include "world/joint_edits.h"
#include "world/radial_impulse.h"
#include "world/soft/edits.h"
#include "world/vehicles/edits.h"

#include <inttypes.h>

/* ---- What is refused when it is written */

static zoe_status check_settings(const edit_job *job, edit_value *value) {
    (void)job;
    return zoe__check_settings(&value->settings);
}

static zoe_status check_asleep(const spawn_value *spawn) {
    uint32_t motion = spawn->props.motion;
    if (motion != ZOE_MOTION_DYNAMIC && motion != ZOE_MOTION_PARTICLE)
        return FAIL(ZOE_ERROR_ARGUMENT, "asleep is only for a dynamic body or a particle");
    if (!v3_is_zero(spawn->velocity) || !v3_is_zero(spawn->spin))
        return FAIL(ZOE_ERROR_ARGUMENT, "asleep needs a velocity and a spin of zero");
    if (spawn->props.flags & ZOE_BODY_NEVER_SLEEP)
        return FAIL(ZOE_ERROR_ARGUMENT, "asleep is not for a body that never sleeps");
    return ZOE_OK;
}

static zoe_status check_spawn(const edit_job *job, edit_value *value) {
    const spawn_value *spawn = &value->spawn;
    if (job->id >= ZOE_LIMIT_ID)
        return FAIL(ZOE_ERROR_ARGUMENT, "id %" PRIu64 " is reserved", job->id);
    TRY(zoe__check_props_suit(&spawn->props, job->shape));
    uint32_t motion = spawn->props.motion;
    if (motion == ZOE_MOTION_STATIC && !v3_is_zero(spawn->velocity))
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "velocity must be zero for a static body: make it kinematic");
    if ((motion == ZOE_MOTION_STATIC || motion == ZOE_MOTION_PARTICLE) && !v3_is_zero(spawn->spin))
        return FAIL(ZOE_ERROR_ARGUMENT, "spin must be zero for a static body or a particle");
    return spawn->asleep ? check_asleep(spawn) : ZOE_OK;
}

/* The properties that the edit does not set are zeros, which pass. */
static zoe_status check_mass(const edit_job *job, edit_value *value) {
    (void)job;
    return zoe__check_mass_props(&value->props);
}

static zoe_status check_property(const edit_job *job, edit_value *value) {
    (void)job;
    const field *f = NULL;
    TRY(zoe__find_property(value->property.which, &f));
    if (value->property.which == ZOE_PROPERTY_MASS && value->property.value == 0)
        return FAIL(ZOE_ERROR_ARGUMENT, "mass must be positive: set the density to drop it");
    return zoe__check_field(f, &value->property.value);
}

static zoe_status check_joint(const edit_job *job, edit_value *value) {
    return zoe__check_joint_placing(job->id, &value->joint);
}

static zoe_status check_joint_change(const edit_job *job, edit_value *value) {
    (void)job;
    return zoe__check_joint_change(&value->joint_change);
}

static zoe_status check_drive(const edit_job *job, edit_value *value) {
    (void)job;
    return zoe__check_drive(&value->drive);
}

static zoe_status check_axis(const edit_job *job, edit_value *value) {
    (void)job;
    return zoe__check_axis(value->axis_change.which, &value->axis_change.axis);
}

static zoe_status check_vehicle(const edit_job *job, edit_value *value) {
    (void)job;
    return zoe__check_vehicle(&value->vehicle);
}

static zoe_status check_wheel(const edit_job *job, edit_value *value) {
    (void)job;
    return zoe__check_wheel(&value->wheel.spec);
}

/* ---- Which bodies an edit suits */

static bool is_pushed(const body *b, const edit_value *value) {
    (void)value;
    return b->traits->pushed;
}

static bool is_kinematic(const body *b, const edit_value *value) {
    (void)value;
    return b->traits->props.motion == ZOE_MOTION_KINEMATIC;
}

static bool can_move(const body *b, vec3 velocity, vec3 spin) {
    return (!body_is_static(b) || v3_is_zero(velocity)) &&
           (!(body_is_static(b) || body_is_particle(b)) || v3_is_zero(spin));
}

static bool takes_velocity(const body *b, const edit_value *value) {
    return can_move(b, value->vector, v3_all(0));
}

static bool takes_spin(const body *b, const edit_value *value) {
    return can_move(b, v3_all(0), value->vector);
}

static bool takes_state(const body *b, const edit_value *value) {
    return can_move(b, value->state.velocity, value->state.spin);
}

static bool has_state(const body *b, const edit_value *value) {
    const zoe_body_state *s = &value->state;
    const dvec3 *p = &b->position;
    const quat *q = &b->rotation;
    return p->x == s->position.x && p->y == s->position.y && p->z == s->position.z &&
           q->w == s->rotation.w && v3_is_zero(v3_sub(quat_vector(*q), quat_vector(s->rotation))) &&
           v3_is_zero(v3_sub(b->velocity, s->velocity)) && v3_is_zero(v3_sub(b->spin, s->spin));
}

/* ---- Changes of state */

static void despawn(draft *d, body *b, const edit_value *value) {
    (void)value;
    zoe__despawn(d, b);
}

static void set_position(draft *d, body *b, const edit_value *value) {
    zoe__place_body(d, b, (zoe_pose){value->position, b->rotation});
}

static void set_rotation(draft *d, body *b, const edit_value *value) {
    zoe__place_body(d, b, (zoe_pose){b->position, value->rotation});
}

static void set_pose(draft *d, body *b, const edit_value *value) {
    zoe__place_body(d, b, value->pose);
}

static void correct(draft *d, body *b, const edit_value *value) {
    zoe__place_body(d, b, (zoe_pose){value->state.position, value->state.rotation});
    set_body_motion(b, value->state.velocity, value->state.spin);
}

static void move_to(draft *d, body *b, const edit_value *value) {
    float rate = (float)d->world->settings.tick_rate;
    body there = *b;
    there.position = value->pose.position;
    there.rotation = value->pose.rotation;
    vec3 turn = quat_to_turn(quat_mul(there.rotation, quat_inverse(b->rotation)));
    set_body_motion(b, v3_scale(dv3_sub(body_center(&there), body_center(b)), rate),
                    v3_scale(turn, rate));
    b->marks |= MARK_TARGETED;
}

static void set_velocity(draft *d, body *b, const edit_value *value) {
    (void)d;
    set_body_motion(b, value->vector, b->spin);
}

static void set_spin(draft *d, body *b, const edit_value *value) {
    (void)d;
    set_body_motion(b, b->velocity, value->vector);
}

static void set_force(draft *d, body *b, const edit_value *value) {
    (void)d;
    b->force = value->vector;
}

static void add_force(draft *d, body *b, const edit_value *value) {
    (void)d;
    load_body(b, value->vector, v3_all(0));
}

static void add_force_at(draft *d, body *b, const edit_value *value) {
    (void)d;
    load_body(b, value->at.vector, moment_of(b, value->at.vector, value->at.point));
}

static void add_torque(draft *d, body *b, const edit_value *value) {
    (void)d;
    load_body(b, v3_all(0), value->vector);
}

static void add_impulse(draft *d, body *b, const edit_value *value) {
    zoe__strike(d, b, value->vector, v3_all(0));
}

static void add_impulse_at(draft *d, body *b, const edit_value *value) {
    zoe__strike(d, b, value->at.vector, moment_of(b, value->at.vector, value->at.point));
}

static void add_spin_impulse(draft *d, body *b, const edit_value *value) {
    zoe__strike(d, b, v3_all(0), value->vector);
}

/* ---- Changes of properties */

/* Those that the edit's record lists, which may be none. */
static void copy_props(const edit_job *job, body_props *props) {
    const record_layout *run = job->kind->records[0].table;
    memcpy((char *)props + run->first_offset, (const char *)job->value + run->first_offset,
           run->first_size);
}

static void set_property(const edit_job *job, body_props *props) {
    const field *f = NULL;
    if (job->value->property.which == ZOE_PROPERTY_DENSITY)
        props->mass = 0;
    if (zoe__find_property(job->value->property.which, &f) == ZOE_OK)
        memcpy((char *)props + f->offset, &job->value->property.value, sizeof(float));
}

/* ---- Values */

#define SIZE_OF(member) .size = sizeof(((edit_value *)0)->member)
#define MEMBER(name, member, kind, ...) FIELD_NAMED(name, edit_value, member, kind, __VA_ARGS__)
/* A record with so many first fields and bytes, from the given offset. Later fields follow them. */
#define RECORD(first_count, first_offset, first_size, ...)                                 \
    &(const record_layout) {                                                               \
        "an edit", (const field[]){__VA_ARGS__}, COUNT_OF(((const field[]){__VA_ARGS__})), \
            first_count, first_offset, first_size                                          \
    }
#define VALUE(member, first_count, first_size, ...) \
    .records = {{.table = RECORD(first_count, 0, first_size, __VA_ARGS__)}}, SIZE_OF(member)

#define POSITION(name, member) MEMBER(name, member, POSITION, WITHIN(ZOE_MAX_POSITION))
#define ROTATION(member) MEMBER("rotation", member, ROTATION, FINITE)
#define SPEED(name, member) MEMBER(name, member, VEC3, WITHIN(ZOE_MAX_SPEED))
#define FORCE(name, member) MEMBER(name, member, VEC3, WITHIN(MAX_FORCE))

#define NO_VALUE .records = {{.table = &(const record_layout){.name = "an edit"}}}
#define POSE_VALUE VALUE(pose, 2, 40, POSITION("position", pose.position), ROTATION(pose.rotation))
#define SPEED_VALUE(name) VALUE(vector, 1, 12, SPEED(name, vector))
#define FORCE_VALUE(name) VALUE(vector, 1, 12, FORCE(name, vector))
#define AT_VALUE(name) VALUE(at, 2, 36, POSITION("point", at.point), FORCE(name, at.vector))
#define DRIVE(member, kind) MEMBER("drive." #member, drive.member, kind, UNCHECKED)
#define AXIS(unused, member, kind) MEMBER(#member, axis_change.axis.member, kind, UNCHECKED)
#define VERTEX(member) MEMBER("vertex", member, U32, RANGE(0, ZOE_MAX_SOFT_VERTICES - 1))
#define JOINT_VALUE(name, ...) \
    VALUE(joint_number, 1, 4, MEMBER(name, joint_number, FLOAT, __VA_ARGS__))

/* ---- The table */

#define STATE(change) .make = zoe__edit_body, .change_state = (change)
#define PROPS(change) .make = zoe__edit_body, .change_props = (change)
/* An edit that sets a run of properties. */
#define SETS(first, last)                                                                        \
    .records = {{.table = &(const record_layout){.name = "an edit",                              \
                                                 .fields = &zoe__props_fields[PROP_##first],     \
                                                 .count = PROP_##last - PROP_##first + 1,        \
                                                 .first_count = PROP_##last - PROP_##first + 1,  \
                                                 .first_offset = offsetof(body_props, first),    \
                                                 .first_size = offsetof(body_props, last) +      \
                                                               sizeof(((body_props *)0)->last) - \
                                                               offsetof(body_props, first)}}},   \
    .size = offsetof(body_props, last) + sizeof(((body_props *)0)->last), PROPS(copy_props)

static const edit_class classes[] = {
    [EDIT_SETTINGS] = {.records = {{.table = &zoe__settings_layout}},
                       SIZE_OF(settings),
                       .check = check_settings,
                       .make = zoe__edit_settings},
    [EDIT_SPAWN] = {.records = {{.table = &zoe__spawn_layout},
                                {&zoe__props_layout, offsetof(spawn_value, props)}},
                    SIZE_OF(spawn),
                    .has_shape = true,
                    .check = check_spawn,
                    .make = zoe__spawn},
    [EDIT_DESPAWN] = {NO_VALUE, STATE(despawn)},
    [EDIT_WAKE] = {NO_VALUE, STATE(NULL)},
    [EDIT_POSITION] = {VALUE(position, 1, 24, POSITION("position", position)), STATE(set_position)},
    [EDIT_ROTATION] = {VALUE(rotation, 1, 16, ROTATION(rotation)), STATE(set_rotation)},
    [EDIT_POSE] = {POSE_VALUE, STATE(set_pose)},
    [EDIT_MOVE_TO] = {POSE_VALUE, STATE(move_to), .suits = is_kinematic},
    [EDIT_CORRECT] = {VALUE(state, 4, 64, POSITION("position", state.position),
                            ROTATION(state.rotation), SPEED("velocity", state.velocity),
                            SPEED("spin", state.spin)),
                      STATE(correct), .suits = takes_state, .is_met = has_state},
    [EDIT_VELOCITY] = {SPEED_VALUE("velocity"), STATE(set_velocity), .suits = takes_velocity,
                       .steered = offsetof(body, velocity)},
    [EDIT_SPIN] = {SPEED_VALUE("spin"), STATE(set_spin), .suits = takes_spin},
    [EDIT_FORCE] = {FORCE_VALUE("force"), STATE(set_force), .steered = offsetof(body, force)},
    [EDIT_TORQUE] = {SETS(torque, torque)},
    [EDIT_ADD_FORCE] = {FORCE_VALUE("force"), STATE(add_force), .suits = is_pushed},
    [EDIT_ADD_FORCE_AT] = {AT_VALUE("force"), STATE(add_force_at), .suits = is_pushed},
    [EDIT_ADD_TORQUE] = {FORCE_VALUE("torque"), STATE(add_torque), .suits = is_pushed},
    [EDIT_ADD_IMPULSE] = {FORCE_VALUE("impulse"), STATE(add_impulse), .suits = is_pushed},
    [EDIT_ADD_IMPULSE_AT] = {AT_VALUE("impulse"), STATE(add_impulse_at), .suits = is_pushed},
    [EDIT_ADD_SPIN_IMPULSE] = {FORCE_VALUE("impulse"), STATE(add_spin_impulse), .suits = is_pushed},
    [EDIT_MOTION] = {SETS(motion, motion)},
    [EDIT_SHAPE] = {NO_VALUE, .has_shape = true, .make = zoe__set_shape,
                    .change_props = copy_props},
    [EDIT_PROPERTY] = {VALUE(property, 2, 8, MEMBER("property", property.which, U32, UNCHECKED),
                             MEMBER("value", property.value, FLOAT, UNCHECKED)),
                       .check = check_property, PROPS(set_property)},
    [EDIT_SURFACE_VELOCITY] = {SETS(surface_velocity, surface_velocity)},
    [EDIT_FILTER] = {SETS(category, mask)},
    [EDIT_LOCKS] = {SETS(locks, locks)},
    [EDIT_FLAGS] = {SETS(flags, flags)},
    [EDIT_ADD_JOINT] = {.records = {{.table = &zoe__joint_layout},
                                    {.table =
                                         RECORD(4, offsetof(joint_placing, anchors), 64,
                                                POSITION("anchor", joint.anchors[0]),
                                                POSITION("anchor_b", joint.anchors[1]),
                                                MEMBER("axis", joint.axis, VEC3, WITHIN(FLT_MAX)),
                                                MEMBER("local", joint.local, U32, RANGE(0, 1)))}},
                        SIZE_OF(joint),
                        .check = check_joint,
                        .make = zoe__add_joint},
    [EDIT_REMOVE_JOINT] = {NO_VALUE, .make = zoe__remove_joint},
    [EDIT_CHANGE_JOINT] = {VALUE(joint_change, 3, 20,
                                 MEMBER("setting", joint_change.setting, U32, UNCHECKED),
                                 MEMBER("word", joint_change.word, U32, UNCHECKED),
                                 MEMBER("values", joint_change.values, VEC3, UNCHECKED)),
                           .check = check_joint_change, .make = zoe__change_joint},
    [EDIT_ADD_JOINT_FORCE] = {JOINT_VALUE("force", WITHIN(MAX_FORCE)),
                              .make = zoe__add_joint_force},
    [EDIT_JOINT_FRICTION] = {JOINT_VALUE("friction", RANGE(0, FLT_MAX)),
                             .make = zoe__set_joint_friction},
    [EDIT_JOINT_DRIVE] = {VALUE(drive, 4, 28, DRIVE(rotation, ROTATION), DRIVE(hertz, FLOAT),
                                DRIVE(damping_ratio, FLOAT), DRIVE(max_torque, FLOAT)),
                          .check = check_drive, .make = zoe__set_joint_drive},
    [EDIT_JOINT_AXIS] = {VALUE(axis_change, 10, 40,
                               MEMBER("which", axis_change.which, U32, UNCHECKED),
                               AXIS_FIELDS(AXIS, )),
                         .check = check_axis, .make = zoe__set_joint_axis},
    [EDIT_JOINT_RATIO] = {JOINT_VALUE("ratio", WITHIN(MOST_GEAR_RATIO)),
                          .make = zoe__set_joint_ratio},
    [EDIT_GROUP] = {SETS(group, group)},
    [EDIT_MAX_SPEED] = {SETS(max_speed, max_spin)},
    [EDIT_CENTER_OF_MASS] = {SETS(has_center_of_mass, center_of_mass), .check = check_mass},
    [EDIT_INERTIA] = {SETS(inertia, inertia_products), .check = check_mass},
    [EDIT_ONE_WAY] = {SETS(one_way, one_way)},
    [EDIT_RADIAL_IMPULSE] =
        {.records = {{.table = RECORD(6, offsetof(zoe_radial_impulse, mask), 44,
                                      MEMBER("mask", blast.mask, U32, FINITE),
                                      POSITION("center", blast.center),
                                      MEMBER("radius", blast.radius, FLOAT,
                                             RANGE(ZOE_MIN_SIZE, ZOE_MAX_POSITION)),
                                      MEMBER("impulse", blast.impulse, FLOAT, WITHIN(MAX_FORCE)),
                                      MEMBER("speed", blast.speed, FLOAT, WITHIN(ZOE_MAX_SPEED)),
                                      MEMBER("falloff", blast.falloff, FLOAT, RANGE(0, 1)))}},
         SIZE_OF(blast),
         .make = zoe__add_radial_impulse},
    [EDIT_FLUID] = {SETS(fluid_flow, fluid_drag)},
    [EDIT_VEHICLE] = {.records = {{.table = &zoe__vehicle_layout}},
                      SIZE_OF(vehicle),
                      .check = check_vehicle,
                      .make = zoe__set_vehicle},
    [EDIT_WHEEL] = {.records = {{.table = &zoe__wheel_layout},
                                {.table = RECORD(1, offsetof(edit_value, wheel.number), 4,
                                                 MEMBER("wheel", wheel.number, U32,
                                                        RANGE(0, ZOE_MAX_WHEELS - 1)))}},
                    SIZE_OF(wheel),
                    .check = check_wheel,
                    .make = zoe__set_wheel},
    [EDIT_REMOVE_VEHICLE] = {NO_VALUE, .make = zoe__remove_vehicle},
    [EDIT_VEHICLE_INPUT] = {.records = {{.table = &zoe__input_layout}},
                            SIZE_OF(input),
                            .make = zoe__set_vehicle_input},
    [EDIT_HOLD_VERTEX] = {VALUE(hold, 2, 12, MEMBER("body", hold.body, U64, FINITE),
                                VERTEX(hold.vertex)),
                          .of_vertex = true, .make = zoe__hold_vertex},
    [EDIT_RELEASE_VERTEX] = {VALUE(push.vertex, 1, 4, VERTEX(push.vertex)), .of_vertex = true,
                             .make = zoe__release_vertex},
    [EDIT_PUSH_VERTEX] = {VALUE(push, 2, 16, VERTEX(push.vertex), FORCE("impulse", push.impulse)),
                          .of_vertex = true, .make = zoe__push_vertex},
    [EDIT_MOVE_VERTEX] = {VALUE(place, 2, 28, POSITION("position", place.position),
                                VERTEX(place.vertex)),
                          .of_vertex = true, .make = zoe__move_vertex},
};

const edit_class *zoe__edit_class(uint32_t kind) {
    return kind < COUNT_OF(classes) && classes[kind].make ? &classes[kind] : NULL;
}
