/* The public calls that write edits of vehicles, and those that read them. */
#include "base/error.h"
#include "base/exact_math.h"
#include "base/float_mode.h"
#include "base/rotation.h"
#include "world/edits.h"
#include "world/world.h"

#include <inttypes.h>

enum {
    FIRST_WHEEL_SIZE = 64,
    FIRST_DESC_SIZE = offsetof(zoe_vehicle_desc, flags) + sizeof(uint32_t),
    FIRST_INFO_SIZE = 44,
    FIRST_WHEEL_INFO_SIZE = 136
};

void zoe_wheel_desc_init(zoe_wheel_desc *desc, size_t size) {
    const zoe_wheel_desc defaults = ZOE_WHEEL_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

void zoe_vehicle_desc_init(zoe_vehicle_desc *desc, size_t size) {
    const zoe_vehicle_desc defaults = ZOE_VEHICLE_DESC_INIT;
    zoe__init_desc(&defaults, sizeof defaults, desc, size);
}

void zoe_vehicle_info_init(zoe_vehicle_info *info, size_t size) {
    const zoe_vehicle_info defaults = ZOE_VEHICLE_INFO_INIT;
    zoe__init_desc(&defaults, sizeof defaults, info, size);
}

void zoe_wheel_info_init(zoe_wheel_info *info, size_t size) {
    const zoe_wheel_info defaults = ZOE_WHEEL_INFO_INIT;
    zoe__init_desc(&defaults, sizeof defaults, info, size);
}

/* ---- Edits */

/* The members that a descriptor and a spec have in common, but for their arrays. */
#define COPY_SPEC(from)                                                            \
    .wheel_count = (from).wheel_count, .forward = (from).forward, .up = (from).up, \
    .max_torque = (from).max_torque, .max_speed = (from).max_speed,                \
    .gear_count = (from).gear_count, .limited_slip = (from).limited_slip,          \
    .anti_roll = (from).anti_roll, .flags = (from).flags

zoe_status zoe_set_wheel(zoe_edits *edits, zoe_body_id id, uint32_t wheel,
                         const zoe_wheel_desc *desc) {
    zoe_wheel_desc full = ZOE_WHEEL_DESC_INIT;
    TRY(zoe__read_desc("zoe_wheel_desc", desc, FIRST_WHEEL_SIZE, &full, sizeof full));
    const zoe_wheel_desc *from = &full;
    edit_value value = {.wheel = {{WHEEL_SPEC(COPY_FIELD)}, wheel}};
    return zoe__edits_add(edits, EDIT_WHEEL, id, &value, NULL);
}

static zoe_status set_wheels(zoe_edits *edits, zoe_body_id id, const zoe_vehicle_desc *desc) {
    const zoe_wheel_desc *wheels = desc->wheels;
    REQUIRE(wheels);
    for (uint32_t k = 0; k < desc->wheel_count; k++) {
        const void *wheel = (const char *)wheels + (size_t)k * wheels->struct_size;
        zoe_status status = zoe_set_wheel(edits, id, k, wheel);
        if (status != ZOE_OK)
            return FAIL(status, "wheels[%u]: %s", k, zoe_last_error());
    }
    return ZOE_OK;
}

zoe_status zoe_set_vehicle(zoe_edits *edits, zoe_body_id id, const zoe_vehicle_desc *desc) {
    REQUIRE(edits);
    zoe_vehicle_desc full = ZOE_VEHICLE_DESC_INIT;
    TRY(zoe__read_desc("zoe_vehicle_desc", desc, FIRST_DESC_SIZE, &full, sizeof full));
    edit_value value = {.vehicle = {COPY_SPEC(full)}};
    memcpy(value.vehicle.torque_curve, full.torque_curve, sizeof full.torque_curve);
    memcpy(value.vehicle.gears, full.gears, min_u(full.gear_count, ZOE_MAX_GEARS) * sizeof(float));
    const size_t used = edits->used;
    const size_t count = edits->count;
    TRY(zoe__edits_add(edits, EDIT_VEHICLE, id, &value, NULL));
    zoe_status status = set_wheels(edits, id, &full);
    if (status != ZOE_OK) {
        edits->used = used;
        edits->count = count;
    }
    return status;
}

zoe_status zoe_remove_vehicle(zoe_edits *edits, zoe_body_id id) {
    return zoe__edits_add(edits, EDIT_REMOVE_VEHICLE, id, NULL, NULL);
}

zoe_status zoe_set_vehicle_input(zoe_edits *edits, zoe_body_id id, zoe_vehicle_input input) {
    return zoe__edits_add(edits, EDIT_VEHICLE_INPUT, id, &(edit_value){.input = input}, NULL);
}

static zoe_status set_input(zoe_edits *edits, uint64_t id, const void *inputs, size_t index) {
    return zoe_set_vehicle_input(edits, id, ((const zoe_vehicle_input *)inputs)[index]);
}

zoe_status zoe_set_vehicle_inputs(zoe_edits *edits, const zoe_body_id *bodies, size_t count,
                                  const zoe_vehicle_input *inputs) {
    REQUIRE_ARRAY(bodies, count);
    REQUIRE_ARRAY(inputs, count);
    return zoe__edits_add_each(edits, EDIT_VEHICLE_INPUT, bodies, count, set_input, inputs);
}

/* ---- Reading */

bool zoe_world_has_vehicle(const zoe_world *world, zoe_body_id id) {
    return world && vehicle_in(world->vehicles, id);
}

zoe_status zoe_world_vehicles(const zoe_world *world, zoe_body_id *bodies, size_t capacity,
                              size_t *count) {
    REQUIRE(world);
    REQUIRE_ARRAY(bodies, capacity);
    REQUIRE(count);
    *count = zoe__tree_list(world->vehicles, SIZE_MAX, bodies, capacity);
    return ZOE_OK;
}

static zoe_status need_wheel(const zoe_world *world, zoe_body_id id, uint32_t wheel,
                             const vehicle **found) {
    REQUIRE(world);
    *found = vehicle_in(world->vehicles, id);
    if (!*found)
        return FAIL(ZOE_ERROR_NOT_FOUND,
                    "body %" PRIu64 " is no vehicle in the world of tick %" PRIu64, id,
                    world->tick);
    return zoe__check_range("wheel", wheel, 0, wheel_count(*found) - 1);
}

zoe_status zoe_world_vehicle_desc(const zoe_world *world, zoe_body_id id, zoe_vehicle_desc *desc) {
    const vehicle *of = NULL;
    TRY(need_wheel(world, id, 0, &of));
    const vehicle_spec *spec = &of->model->spec;
    zoe_vehicle_desc full = {COPY_SPEC(*spec)};
    memcpy(full.torque_curve, spec->torque_curve, sizeof full.torque_curve);
    memcpy(full.gears, spec->gears, sizeof full.gears);
    return zoe__write_desc("zoe_vehicle_desc", &full, sizeof full, FIRST_DESC_SIZE, desc);
}

zoe_status zoe_world_wheel_desc(const zoe_world *world, zoe_body_id id, uint32_t wheel,
                                zoe_wheel_desc *desc) {
    const vehicle *of = NULL;
    TRY(need_wheel(world, id, wheel, &of));
    const wheel_spec *from = &of->model->wheels[wheel].given;
    const zoe_wheel_desc full = {WHEEL_SPEC(COPY_FIELD)};
    return zoe__write_desc("zoe_wheel_desc", &full, sizeof full, FIRST_WHEEL_SIZE, desc);
}

zoe_status zoe_world_vehicle_info(const zoe_world *world, zoe_body_id id, zoe_vehicle_info *info) {
    DEFAULT_FLOAT_MODE();
    const vehicle *of = NULL;
    const body *b = NULL;
    TRY(need_wheel(world, id, 0, &of));
    TRY(zoe__world_need(world, id, NULL, &b));
    const drive_state *drive = &of->drive;
    const zoe_vehicle_info full = {
        .wheel_count = wheel_count(of),
        .input = drive->input,
        .gear = drive->input.throttle < 0 ? -1 : (int32_t)drive->gear + 1,
        .engine_speed = world_resting(world, id) ? 0 : drive->engine_speed,
        .engine_torque = drive->engine_torque,
        .speed = v3_dot(b->velocity, quat_rotate(b->rotation, of->model->forward))};
    return zoe__write_desc("zoe_vehicle_info", &full, sizeof full, FIRST_INFO_SIZE, info);
}

static dvec3 point_of(const body *b, vec3 local) {
    return dv3_add(b->position, quat_rotate(b->rotation, local));
}

zoe_status zoe_world_wheel_info(const zoe_world *world, zoe_body_id id, uint32_t wheel,
                                zoe_wheel_info *info) {
    DEFAULT_FLOAT_MODE();
    const vehicle *of = NULL;
    const body *b = NULL;
    TRY(need_wheel(world, id, wheel, &of));
    TRY(zoe__world_need(world, id, NULL, &b));
    const vehicle_model *m = of->model;
    const wheel_state *w = &of->wheels[wheel];
    vec3 heading = zoe__wheel_heading(of, wheel);
    float steer =
        (float)zoe__atan2((double)v3_dot(heading, m->left), (double)v3_dot(heading, m->forward));
    quat turn = quat_mul(quat_from_turn(v3_scale(m->up, steer)),
                         quat_from_turn(v3_scale(m->left, w->angle)));
    const zoe_wheel_info full = {
        .length = w->length,
        .pose = {point_of(b, v3_step(m->wheels[wheel].given.position, m->up, -w->length)),
                 quat_unit(quat_mul(b->rotation, turn))},
        .steer = steer,
        .angle = w->angle,
        .spin = world_resting(world, id) ? 0 : w->spin,
        .load = w->load,
        .ground = w->ground,
        .point = w->ground == ZOE_NO_ID ? (dvec3){0, 0, 0} : point_of(b, w->point),
        .normal = w->normal,
        .part = w->part,
        .material = w->material,
        .forward_force = w->forward_force,
        .side_force = w->side_force,
        .forward_slip = w->forward_slip,
        .side_slip = w->side_slip};
    return zoe__write_desc("zoe_wheel_info", &full, sizeof full, FIRST_WHEEL_INFO_SIZE, info);
}
