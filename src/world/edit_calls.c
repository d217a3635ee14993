/* The public calls that write one edit each. */
#include "base/error.h"
#include "base/float_mode.h"
#include "world/edits.h"
#include "world/world.h"

enum {
    FIRST_DESC_SIZE = 184,
    FIRST_BLAST_SIZE = 48
};

void zoe_body_desc_init(zoe_body_desc *desc, size_t size) {
    const zoe_body_desc defaults = ZOE_BODY_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

static float without_infinity(float cap) {
    return cap > ZOE_UNLIMITED ? ZOE_UNLIMITED : cap;
}

static edit_value spawn_from(const zoe_body_desc *from) {
    return (edit_value){.spawn = {.asleep = from->asleep,
                                  .props = {BODY_PROPS(COPY_FIELD)},
                                  BODY_STATE(COPY_FIELD, SKIP_FIELD)}};
}

zoe_status zoe_spawn(zoe_edits *edits, const zoe_body_desc *desc, zoe_body_id *id) {
    REQUIRE(edits);
    zoe_body_desc full = ZOE_BODY_DESC_INIT;
    TRY(zoe__read_desc("zoe_body_desc", desc, FIRST_DESC_SIZE, &full, sizeof full));
    TRY(zoe__check_range("reserved", full.reserved, 0, 0));
    full.max_speed = without_infinity(full.max_speed);
    full.max_spin = without_infinity(full.max_spin);
    zoe_body_id settled = full.id;
    TRY(zoe__edits_settle_id(edits, &settled));
    edit_value value = spawn_from(&full);
    TRY(zoe__edits_add(edits, EDIT_SPAWN, settled, &value, full.shape));
    edits->counter += full.id == ZOE_NO_ID;
    if (id)
        *id = settled;
    return ZOE_OK;
}

#define COPY_PROP(kind, member, ...) .member = from->traits->props.member,

zoe_status zoe__describe_body(const body *b, zoe_body_desc *desc) {
    const body *from = b;
    zoe_body_desc full = {.id = b->id, BODY_STATE(COPY_FIELD, SKIP_FIELD) BODY_PROPS(COPY_PROP)};
    full.shape = shape_at_rest(b->traits->shape);
    return zoe__write_desc("zoe_body_desc", &full, sizeof full, FIRST_DESC_SIZE, desc);
}

zoe_status zoe_set_settings(zoe_edits *edits, const zoe_settings *settings) {
    DEFAULT_FLOAT_MODE();
    edit_value value;
    TRY(zoe__read_settings(settings, &value.settings));
    return zoe__edits_add(edits, EDIT_SETTINGS, ZOE_NO_ID, &value, NULL);
}

zoe_status zoe_correct(zoe_edits *edits, zoe_body_id id, const zoe_body_state *state) {
    REQUIRE(state);
    return zoe__edits_add(edits, EDIT_CORRECT, id, &(edit_value){.state = *state}, NULL);
}

zoe_status zoe_set_shape(zoe_edits *edits, zoe_body_id id, const zoe_shape *shape) {
    return zoe__edits_add(edits, EDIT_SHAPE, id, NULL, shape);
}

zoe_status zoe_despawn(zoe_edits *edits, zoe_body_id id) {
    return zoe__edits_add(edits, EDIT_DESPAWN, id, NULL, NULL);
}

zoe_status zoe_wake(zoe_edits *edits, zoe_body_id id) {
    return zoe__edits_add(edits, EDIT_WAKE, id, NULL, NULL);
}

zoe_status zoe_set_position(zoe_edits *edits, zoe_body_id id, zoe_position position) {
    return zoe__edits_add(edits, EDIT_POSITION, id, &(edit_value){.position = position}, NULL);
}

zoe_status zoe_set_rotation(zoe_edits *edits, zoe_body_id id, zoe_quat rotation) {
    return zoe__edits_add(edits, EDIT_ROTATION, id, &(edit_value){.rotation = rotation}, NULL);
}

zoe_status zoe_set_pose(zoe_edits *edits, zoe_body_id id, zoe_pose pose) {
    return zoe__edits_add(edits, EDIT_POSE, id, &(edit_value){.pose = pose}, NULL);
}

zoe_status zoe_move_to(zoe_edits *edits, zoe_body_id id, zoe_pose target) {
    return zoe__edits_add(edits, EDIT_MOVE_TO, id, &(edit_value){.pose = target}, NULL);
}

zoe_status zoe_set_velocity(zoe_edits *edits, zoe_body_id id, zoe_vec3 velocity) {
    return zoe__edits_add(edits, EDIT_VELOCITY, id, &(edit_value){.vector = velocity}, NULL);
}

zoe_status zoe_set_spin(zoe_edits *edits, zoe_body_id id, zoe_vec3 spin) {
    return zoe__edits_add(edits, EDIT_SPIN, id, &(edit_value){.vector = spin}, NULL);
}

zoe_status zoe_set_force(zoe_edits *edits, zoe_body_id id, zoe_vec3 force) {
    return zoe__edits_add(edits, EDIT_FORCE, id, &(edit_value){.vector = force}, NULL);
}

zoe_status zoe_set_torque(zoe_edits *edits, zoe_body_id id, zoe_vec3 torque) {
    return zoe__edits_add(edits, EDIT_TORQUE, id, &(edit_value){.props.torque = torque}, NULL);
}

zoe_status zoe_add_force(zoe_edits *edits, zoe_body_id id, zoe_vec3 force) {
    return zoe__edits_add(edits, EDIT_ADD_FORCE, id, &(edit_value){.vector = force}, NULL);
}

zoe_status zoe_add_force_at(zoe_edits *edits, zoe_body_id id, zoe_vec3 force, zoe_position point) {
    return zoe__edits_add(edits, EDIT_ADD_FORCE_AT, id, &(edit_value){.at = {point, force}}, NULL);
}

zoe_status zoe_add_torque(zoe_edits *edits, zoe_body_id id, zoe_vec3 torque) {
    return zoe__edits_add(edits, EDIT_ADD_TORQUE, id, &(edit_value){.vector = torque}, NULL);
}

zoe_status zoe_add_impulse(zoe_edits *edits, zoe_body_id id, zoe_vec3 impulse) {
    return zoe__edits_add(edits, EDIT_ADD_IMPULSE, id, &(edit_value){.vector = impulse}, NULL);
}

zoe_status zoe_add_impulse_at(zoe_edits *edits, zoe_body_id id, zoe_vec3 impulse,
                              zoe_position point) {
    return zoe__edits_add(edits, EDIT_ADD_IMPULSE_AT, id, &(edit_value){.at = {point, impulse}},
                          NULL);
}

zoe_status zoe_add_spin_impulse(zoe_edits *edits, zoe_body_id id, zoe_vec3 impulse) {
    return zoe__edits_add(edits, EDIT_ADD_SPIN_IMPULSE, id, &(edit_value){.vector = impulse}, NULL);
}

void zoe_radial_impulse_init(zoe_radial_impulse *blast, size_t size) {
    const zoe_radial_impulse defaults = ZOE_RADIAL_IMPULSE_INIT;
    zoe__init_desc(&defaults, sizeof defaults, blast, size);
}

zoe_status zoe_add_radial_impulse(zoe_edits *edits, const zoe_radial_impulse *blast) {
    edit_value value = {.blast = ZOE_RADIAL_IMPULSE_INIT};
    TRY(zoe__read_desc("zoe_radial_impulse", blast, FIRST_BLAST_SIZE, &value.blast,
                       sizeof value.blast));
    value.blast.struct_size = 0; /* As in an edit that is read from a file. */
    return zoe__edits_add(edits, EDIT_RADIAL_IMPULSE, ZOE_NO_ID, &value, NULL);
}

zoe_status zoe_set_motion(zoe_edits *edits, zoe_body_id id, zoe_motion motion) {
    return zoe__edits_add(edits, EDIT_MOTION, id, &(edit_value){.props.motion = motion}, NULL);
}

zoe_status zoe_set_property(zoe_edits *edits, zoe_body_id id, zoe_property property, float value) {
    return zoe__edits_add(edits, EDIT_PROPERTY, id, &(edit_value){.property = {property, value}},
                          NULL);
}

zoe_status zoe_set_surface_velocity(zoe_edits *edits, zoe_body_id id, zoe_vec3 velocity) {
    return zoe__edits_add(edits, EDIT_SURFACE_VELOCITY, id,
                          &(edit_value){.props.surface_velocity = velocity}, NULL);
}

zoe_status zoe_set_filter(zoe_edits *edits, zoe_body_id id, uint32_t category, uint32_t mask) {
    return zoe__edits_add(edits, EDIT_FILTER, id,
                          &(edit_value){.props = {.category = category, .mask = mask}}, NULL);
}

zoe_status zoe_set_group(zoe_edits *edits, zoe_body_id id, uint32_t group) {
    return zoe__edits_add(edits, EDIT_GROUP, id, &(edit_value){.props.group = group}, NULL);
}

zoe_status zoe_set_one_way(zoe_edits *edits, zoe_body_id id, zoe_vec3 side) {
    return zoe__edits_add(edits, EDIT_ONE_WAY, id, &(edit_value){.props.one_way = side}, NULL);
}

zoe_status zoe_set_max_speed(zoe_edits *edits, zoe_body_id id, float max_speed, float max_spin) {
    edit_value value = {.props = {.max_speed = without_infinity(max_speed),
                                  .max_spin = without_infinity(max_spin)}};
    return zoe__edits_add(edits, EDIT_MAX_SPEED, id, &value, NULL);
}

zoe_status zoe_set_center_of_mass(zoe_edits *edits, zoe_body_id id, const zoe_vec3 *center) {
    edit_value value = {.props = {.has_center_of_mass = center != NULL,
                                  .center_of_mass = center ? *center : v3_all(0)}};
    return zoe__edits_add(edits, EDIT_CENTER_OF_MASS, id, &value, NULL);
}

zoe_status zoe_set_inertia(zoe_edits *edits, zoe_body_id id, zoe_vec3 inertia, zoe_vec3 products) {
    edit_value value = {.props = {.inertia = inertia, .inertia_products = products}};
    return zoe__edits_add(edits, EDIT_INERTIA, id, &value, NULL);
}

zoe_status zoe_set_fluid(zoe_edits *edits, zoe_body_id id, float density, float drag,
                         zoe_vec3 flow) {
    edit_value value = {
        .props = {.fluid_density = density, .fluid_drag = drag, .fluid_flow = flow}};
    return zoe__edits_add(edits, EDIT_FLUID, id, &value, NULL);
}

zoe_status zoe_set_locks(zoe_edits *edits, zoe_body_id id, uint32_t locks) {
    return zoe__edits_add(edits, EDIT_LOCKS, id, &(edit_value){.props.locks = locks}, NULL);
}

zoe_status zoe_set_flags(zoe_edits *edits, zoe_body_id id, uint32_t flags) {
    return zoe__edits_add(edits, EDIT_FLAGS, id, &(edit_value){.props.flags = flags}, NULL);
}
