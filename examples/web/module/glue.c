/* The page calls the library's public functions itself. These few stand in for those that take or
 * fill a struct, so that JavaScript passes plain numbers and knows no layouts. */
#include <stdlib.h>
#include <string.h>
#include <zoetrope/zoetrope.h>

/* `numbers` are the size, the position, the velocity, a turn about y, a spin about y, and the
 * density. A round shape's size is its radius and half height. */
ZOE_API zoe_status web_spawn(zoe_engine *engine, zoe_edits *edits, uint32_t type, uint32_t motion,
                             const double *numbers) {
    zoe_shape_desc form = ZOE_SHAPE_DESC_INIT;
    form.type = type;
    form.half_extents = (zoe_vec3){(float)numbers[0], (float)numbers[1], (float)numbers[2]};
    form.radius = form.half_extents.x;
    form.half_height = form.half_extents.y;
    zoe_shape *shape = NULL;
    zoe_status status = zoe_shape_create(engine, &form, &shape);
    if (status != ZOE_OK)
        return status;

    zoe_body_desc body = ZOE_BODY_DESC_INIT;
    body.motion = motion;
    body.shape = shape;
    body.position = (zoe_position){numbers[3], numbers[4], numbers[5]};
    body.velocity = (zoe_vec3){(float)numbers[6], (float)numbers[7], (float)numbers[8]};
    body.rotation.y = (float)zoe_sin(numbers[9] / 2);
    body.rotation.w = (float)zoe_cos(numbers[9] / 2);
    body.spin.y = (float)numbers[10];
    body.density = (float)numbers[11];
    body.rolling_resistance = type == ZOE_SHAPE_BOX ? 0 : 0.02F;
    status = zoe_spawn(edits, &body, NULL);
    zoe_shape_release(shape);
    return status;
}

/* Writes a row of twelve numbers for each body. */
ZOE_API zoe_status web_bodies(const zoe_world *world, double *rows) {
    size_t count = zoe_world_body_count(world);
    zoe_body_id *ids = calloc(count + 1, sizeof *ids);
    zoe_status status = ids ? zoe_world_bodies(world, ids, count, &count) : ZOE_ERROR_MEMORY;
    for (size_t i = 0; i < count && status == ZOE_OK; i++) {
        zoe_body_desc body = ZOE_BODY_DESC_INIT;
        status = zoe_world_body_desc(world, ids[i], &body);
        /* An address may be used again by another shape, so the page knows shapes by hash. */
        const double row[] = {body.position.x,
                              body.position.y,
                              body.position.z,
                              body.rotation.x,
                              body.rotation.y,
                              body.rotation.z,
                              body.rotation.w,
                              (double)(uintptr_t)body.shape,
                              (double)(zoe_shape_hash(body.shape) >> 12),
                              body.motion,
                              body.flags & ZOE_BODY_SENSOR,
                              (uint32_t)ids[i]};
        memcpy(rows + i * (sizeof row / sizeof *row), row, sizeof row);
    }
    free(ids);
    return status;
}

/* 0 for any other shape. */
ZOE_API float web_sphere_radius(const zoe_shape *shape) {
    zoe_shape_desc form = ZOE_SHAPE_DESC_INIT;
    zoe_shape_describe(shape, &form);
    return form.type == ZOE_SHAPE_SPHERE ? form.radius : 0;
}

ZOE_API zoe_status web_settings(const zoe_world *world, double *numbers) {
    zoe_settings laws = ZOE_SETTINGS_INIT;
    zoe_status status = zoe_world_settings(world, &laws);
    const double row[] = {laws.tick_rate,      laws.planar,         laws.limit_radius,
                          laws.limit_center.x, laws.limit_center.y, laws.limit_center.z,
                          laws.gravity.x,      laws.gravity.y,      laws.gravity.z};
    memcpy(numbers, row, sizeof row);
    return status;
}

ZOE_API zoe_status web_replay_report(const zoe_replay *replay, double *numbers) {
    zoe_replay_report report = ZOE_REPLAY_REPORT_INIT;
    zoe_status status = zoe_replay_get_report(replay, &report);
    const double row[] = {report.comparable,         report.cut_off,
                          report.diverged,           (double)report.diverged_tick,
                          (double)report.first_tick, (double)report.tick,
                          (double)report.last_tick};
    memcpy(numbers, row, sizeof row);
    return status;
}
