/* Vehicles, and their input in the script. */
#include "scene/loader.h"

static zoe_status read_suspension(loader *load, const node *at, void *wheel) {
    static const field fields[] = {
        OPTIONAL(zoe_wheel_desc, length, zoe__json_float),
        OPTIONAL(zoe_wheel_desc, hertz, zoe__json_float),
        OPTIONAL(zoe_wheel_desc, damping_ratio, zoe__json_float),
        {0},
    };
    return zoe__json_object(load, at, fields, wheel);
}

/* A switch, or a share. */
static zoe_status read_driven(loader *load, const node *at, void *drive) {
    if (json_is_number(at->json))
        return zoe__json_float(load, at, drive);
    uint32_t driven = 0;
    TRY(zoe__json_switch(load, at, &driven));
    *(float *)drive = (float)driven;
    return ZOE_OK;
}

static zoe_status read_wheel(loader *load, const node *at, void *out) {
    static const field fields[] = {
        REQUIRED(zoe_wheel_desc, position, zoe__json_vec3),
        REQUIRED(zoe_wheel_desc, radius, zoe__json_float),
        OPTIONAL(zoe_wheel_desc, mass, zoe__json_float),
        OPTIONAL(zoe_wheel_desc, friction, zoe__json_float),
        {"suspension", read_suspension, 0, false},
        OPTIONAL(zoe_wheel_desc, max_steer, zoe__json_float),
        {"driven", read_driven, offsetof(zoe_wheel_desc, drive), false},
        OPTIONAL(zoe_wheel_desc, brake_torque, zoe__json_float),
        OPTIONAL(zoe_wheel_desc, handbrake_torque, zoe__json_float),
        OPTIONAL(zoe_wheel_desc, tyre_stiffness, zoe__json_float),
        OPTIONAL(zoe_wheel_desc, rolling_resistance, zoe__json_float),
        {0},
    };
    *(zoe_wheel_desc *)out = (zoe_wheel_desc)ZOE_WHEEL_DESC_INIT;
    return zoe__json_object(load, at, fields, out);
}

typedef struct vehicle_keys {
    zoe_vehicle_desc desc;
    zoe_wheel_desc wheels[ZOE_MAX_WHEELS];
    zoe_body_id body;
    uint32_t anti_lock, traction_control, stability_control;
} vehicle_keys;

static zoe_status count_items(const node *at, size_t least, size_t most, uint32_t *count) {
    size_t length = 0;
    TRY(zoe__json_length(at, &length));
    if (length < least || length > most)
        return REFUSE(at, "there must be from %zu to %zu of these, not %zu", least, most, length);
    *count = (uint32_t)length;
    return ZOE_OK;
}

static zoe_status read_wheels(loader *load, const node *at, void *out) {
    vehicle_keys *keys = out;
    TRY(count_items(at, 2, ZOE_MAX_WHEELS, &keys->desc.wheel_count));
    return zoe__json_each(load, at, read_wheel, keys->wheels, sizeof *keys->wheels);
}

static zoe_status read_gear(UNUSED loader *load, const node *at, void *out) {
    return zoe__json_between(at, 1e-3F, 1e4F, out);
}

static zoe_status read_gears(loader *load, const node *at, void *out) {
    zoe_vehicle_desc *desc = out;
    TRY(count_items(at, 1, ZOE_MAX_GEARS, &desc->gear_count));
    return zoe__json_each(load, at, read_gear, desc->gears, sizeof *desc->gears);
}

static zoe_status read_curve(UNUSED loader *load, const node *at, void *curve) {
    return zoe__json_tuple(at, 4, zoe__json_float, curve, sizeof(float));
}

static zoe_status read_engine(loader *load, const node *at, void *desc) {
    static const field fields[] = {
        OPTIONAL(zoe_vehicle_desc, max_torque, zoe__json_float),
        OPTIONAL(zoe_vehicle_desc, max_speed, zoe__json_float),
        OPTIONAL(zoe_vehicle_desc, torque_curve, read_curve),
        {0},
    };
    return zoe__json_object(load, at, fields, desc);
}

#define DESCRIBED(member, read) \
    { #member, read, offsetof(vehicle_keys, desc.member), false }

static const field vehicle_fields[] = {
    REQUIRED(vehicle_keys, body, zoe__scene_read_body_id),
    DESCRIBED(forward, zoe__json_vec3),
    DESCRIBED(up, zoe__json_vec3),
    {"engine", read_engine, offsetof(vehicle_keys, desc), false},
    {"gears", read_gears, offsetof(vehicle_keys, desc), false},
    DESCRIBED(limited_slip, zoe__json_float),
    DESCRIBED(anti_roll, zoe__json_float),
    OPTIONAL(vehicle_keys, anti_lock, zoe__json_switch),
    OPTIONAL(vehicle_keys, traction_control, zoe__json_switch),
    OPTIONAL(vehicle_keys, stability_control, zoe__json_switch),
    {"wheels", read_wheels, 0, true},
    {0},
};

zoe_status zoe__scene_read_vehicle(loader *load, const node *at, UNUSED void *out) {
    vehicle_keys keys = {.desc = ZOE_VEHICLE_DESC_INIT,
                         .anti_lock = 1,
                         .traction_control = 1,
                         .stability_control = 1};
    TRY(zoe__json_object(load, at, vehicle_fields, &keys));
    body_record *record = record_of(load, keys.body);
    if (record->motion != ZOE_MOTION_DYNAMIC || record->wheeled)
        return REFUSE(at, "body %llu %s", (unsigned long long)keys.body,
                      record->wheeled ? "is a vehicle already" : "must be dynamic to be a vehicle");
    record->wheeled = true;
    zoe_body_id *listed = zoe__scene_push(&load->vehicles, sizeof *listed);
    if (!listed)
        return REFUSE_MEMORY();
    *listed = keys.body;
    keys.desc.wheels = keys.wheels;
    keys.desc.flags = (keys.anti_lock ? ZOE_VEHICLE_ANTI_LOCK : 0U) |
                      (keys.traction_control ? ZOE_VEHICLE_TRACTION_CONTROL : 0U) |
                      (keys.stability_control ? ZOE_VEHICLE_STABILITY_CONTROL : 0U);
    return relay(at, zoe_set_vehicle(load->edits, keys.body, &keys.desc));
}

zoe_status zoe__scene_read_input(loader *load, const node *vehicle, const node *at) {
    static const field fields[] = {
        OPTIONAL(zoe_vehicle_input, throttle, zoe__json_float),
        OPTIONAL(zoe_vehicle_input, brake, zoe__json_float),
        OPTIONAL(zoe_vehicle_input, steer, zoe__json_float),
        OPTIONAL(zoe_vehicle_input, handbrake, zoe__json_float),
        OPTIONAL(zoe_vehicle_input, gear, zoe__json_uint32),
        {0},
    };
    uint32_t number = 0;
    TRY(zoe__json_uint32(load, vehicle, &number));
    if (number >= load->vehicles.count)
        return REFUSE(vehicle, "there is no vehicle %u: the scene has %zu, counted from 0", number,
                      load->vehicles.count);
    zoe_body_id body = ((const zoe_body_id *)load->vehicles.items)[number];
    if (record_of(load, body)->despawned)
        return REFUSE(vehicle, "the body of vehicle %u has been despawned", number);
    zoe_vehicle_input input = {0};
    TRY(zoe__json_object(load, at, fields, &input));
    return relay(at, zoe_set_vehicle_input(load->edits, body, input));
}
