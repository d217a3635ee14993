/* The tree that holds a world's vehicles, and the fields of their records. */
#include "world/vehicles/vehicle.h"

#include "world/world.h"

static const zoe_vehicle_desc initial_vehicle = ZOE_VEHICLE_DESC_INIT;
static const zoe_wheel_desc initial_wheel = ZOE_WHEEL_DESC_INIT;

#define WHOLE_LAYOUT(name, fields, type) \
    { name, fields, COUNT_OF(fields), COUNT_OF(fields), 0, sizeof(type) }

#define SPEC(member, ...) \
    FIELD(vehicle_spec, member, __VA_ARGS__, .initial = &initial_vehicle.member)
#define GEAR(number) SPEC(gears[number], FLOAT, RANGE(0, 1e4F))
static const field vehicle_fields[] = {
    SPEC(wheel_count, U32, RANGE(2, ZOE_MAX_WHEELS)),
    SPEC(forward, VEC3, WITHIN(1e9F)),
    SPEC(up, VEC3, WITHIN(1e9F)),
    SPEC(max_torque, FLOAT, UNCHECKED),
    SPEC(max_speed, FLOAT, RANGE(1e-3F, 1e5F)),
    SPEC(torque_curve, FLOATS, RANGE(0, 1)),
    SPEC(gear_count, U32, RANGE(1, ZOE_MAX_GEARS)),
    GEAR(0),
    GEAR(1),
    GEAR(2),
    GEAR(3),
    GEAR(4),
    GEAR(5),
    GEAR(6),
    GEAR(7),
    GEAR(8),
    GEAR(9),
    GEAR(10),
    GEAR(11),
    SPEC(limited_slip, FLOAT, RANGE(0, 1)),
    SPEC(anti_roll, FLOAT, RANGE(0, 10)),
    SPEC(flags, U32, RANGE(0, ZOE_VEHICLE_ALL_AIDS)),
};
const record_layout zoe__vehicle_layout = WHOLE_LAYOUT("a vehicle", vehicle_fields, vehicle_spec);

#define WHEEL(kind, member, ...) \
    FIELD(wheel_spec, member, kind, __VA_ARGS__, .initial = &initial_wheel.member),
static const field wheel_fields[] = {WHEEL_SPEC(WHEEL)};
const record_layout zoe__wheel_layout = WHOLE_LAYOUT("a wheel", wheel_fields, wheel_spec);

#define INPUT(member, ...) FIELD_NAMED(#member, drive_state, input.member, __VA_ARGS__)
static const field drive_fields[] = {
    INPUT(throttle, FLOAT, WITHIN(1)),
    INPUT(brake, FLOAT, RANGE(0, 1)),
    INPUT(steer, FLOAT, WITHIN(1)),
    INPUT(handbrake, FLOAT, RANGE(0, 1)),
    INPUT(gear, U32, RANGE(0, ZOE_MAX_GEARS)),
    FIELD_NAMED("engaged", drive_state, gear, U32, RANGE(0, ZOE_MAX_GEARS - 1)),
    FIELD(drive_state, engine_speed, FLOAT, FINITE),
    FIELD(drive_state, engine_torque, FLOAT, FINITE),
};
const record_layout zoe__drive_layout = WHOLE_LAYOUT("a drive", drive_fields, drive_state);
const record_layout zoe__input_layout = {
    "an input", drive_fields, 5, 5, 0, sizeof(zoe_vehicle_input)};

static const field wheel_state_fields[] = {
    FIELD(wheel_state, ground, U64, FINITE),
    FIELD(wheel_state, length, FLOAT, FINITE),
    FIELD(wheel_state, spin, FLOAT, WITHIN(ZOE_MAX_SPEED)),
    FIELD(wheel_state, angle, FLOAT, WITHIN(4)),
    FIELD(wheel_state, normal, VEC3, WITHIN(2)),
    FIELD(wheel_state, point, VEC3, FINITE),
    FIELD(wheel_state, part, U32, FINITE),
    FIELD(wheel_state, material, U32, FINITE),
    FIELD(wheel_state, load, FLOAT, FINITE),
    FIELD(wheel_state, forward_force, FLOAT, FINITE),
    FIELD(wheel_state, side_force, FLOAT, FINITE),
    FIELD(wheel_state, forward_slip, FLOAT, FINITE),
    FIELD(wheel_state, side_slip, FLOAT, FINITE),
};
const record_layout zoe__wheel_state_layout =
    WHOLE_LAYOUT("a wheel's state", wheel_state_fields, wheel_state);

static uint64_t hash_of(const vehicle *of) {
    uint64_t hash =
        hash_record(&zoe__drive_layout, &of->drive, of->model->hash + mix_bits(of->leaf.minor));
    for (uint32_t k = 0; k < wheel_count(of); k++)
        hash = hash_record(&zoe__wheel_state_layout, &of->wheels[k], hash);
    return hash;
}

static void release_model(const tree_leaf *leaf) {
    zoe__block_release(((const vehicle *)leaf)->model);
}

bool zoe__world_put_vehicle(zoe_world *world, const vehicle *value) {
    pool *owner = zoe__block_pool(world);
    vehicle *stored = zoe__block_take(owner, vehicle_bytes(value));
    if (!stored)
        return false;
    memcpy(stored, value, vehicle_bytes(value));
    stored->leaf = (tree_leaf){
        .node.bit = LEAF_BIT, .minor = value->leaf.minor, .release_parts = release_model};
    stored->hash = hash_of(value);
    zoe__block_retain(value->model);
    const vehicle *old = vehicle_in(world->vehicles, stored->leaf.minor);
    world->shared_hash += stored->hash - (old ? old->hash : 0);
    bool done = old ? zoe__tree_replace(owner, &world->vehicles, &stored->leaf)
                    : zoe__tree_insert(owner, &world->vehicles, KEY_MINOR, &stored->leaf);
    zoe__tree_release(&stored->leaf.node);
    return done;
}

bool zoe__world_drop_vehicle(zoe_world *world, zoe_body_id id) {
    const vehicle *old = vehicle_in(world->vehicles, id);
    if (!old)
        return true;
    world->shared_hash -= old->hash;
    return zoe__tree_remove(zoe__block_pool(world), &world->vehicles, &(tree_leaf){.minor = id});
}
