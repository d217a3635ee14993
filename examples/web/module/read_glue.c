/* What the page reads from a world, as rows of numbers. */
#include <stdlib.h>

#include "glue.h"

enum {
    SOLID,
    SENSOR,
    FLUID,
    FLOOR,
    SOFT
};

static zoe_shape_desc form_of(const zoe_shape *shape) {
    zoe_shape_desc form = ZOE_SHAPE_DESC_INIT;
    zoe_shape_describe(shape, &form);
    return form;
}

static int substance(const zoe_body_desc *body) {
    const uint32_t type = form_of(body->shape).type;
    if (type == ZOE_SHAPE_SOFT)
        return SOFT;
    if (body->fluid_density > 0)
        return FLUID;
    if (body->flags & ZOE_BODY_SENSOR)
        return SENSOR;
    return type == ZOE_SHAPE_PLANE ? FLOOR : SOLID;
}

static int compare_ids(const void *a, const void *b) {
    zoe_body_id first = *(const zoe_body_id *)a;
    zoe_body_id second = *(const zoe_body_id *)b;
    return (first > second) - (first < second);
}

static zoe_status put_body(const zoe_world *world, zoe_body_id id, bool differs, double **rows) {
    zoe_body_desc body = ZOE_BODY_DESC_INIT;
    zoe_body_info info = ZOE_BODY_INFO_INIT;
    zoe_status status = zoe_world_body_desc(world, id, &body);
    if (status == ZOE_OK)
        status = zoe_world_body_info(world, id, &info);
    if (status != ZOE_OK)
        return status;
    /* An address may be used again by another shape, so the page knows shapes by hash. */
    PUT(*rows, XYZ(body.position), XYZW(body.rotation), (double)(uintptr_t)body.shape,
        (double)(zoe_shape_hash(body.shape) >> 14), body.motion, substance(&body), HALVES(id),
        info.awake ? info.effort : 0, differs);
    return ZOE_OK;
}

/* A row for each body. Its last number says whether the body is any different in `other`. */
ZOE_API zoe_status web_bodies(const zoe_world *world, const zoe_world *other, double *rows) {
    size_t count = zoe_world_body_count(world);
    size_t changes = count + zoe_world_body_count(other);
    zoe_body_id *ids = calloc(count + changes + 1, sizeof *ids);
    if (!ids)
        return ZOE_ERROR_MEMORY;
    zoe_body_id *changed = ids + count;
    zoe_status status = zoe_world_bodies(world, ids, count, &count);
    if (status == ZOE_OK)
        status = zoe_world_changed_bodies(world, other, changed, changes, &changes);
    for (size_t i = 0; i < count && status == ZOE_OK; i++) {
        bool differs = bsearch(&ids[i], changed, changes, sizeof *changed, compare_ids) != NULL;
        status = put_body(world, ids[i], differs, &rows);
    }
    free(ids);
    return status;
}

ZOE_API zoe_status web_pose(const zoe_world *world, zoe_body_id id, double *row) {
    zoe_pose pose = {0};
    zoe_status status = zoe_world_poses(world, &id, 1, &pose);
    PUT(row, XYZ(pose.position), XYZW(pose.rotation));
    return status;
}

/* The two ends of each line that shows a joint: the first `capacity`, with the total in `*count`.
 */
ZOE_API zoe_status web_joint_lines(const zoe_world *world, float size, double *rows,
                                   size_t capacity, size_t *count) {
    zoe_draw_desc desc = ZOE_DRAW_DESC_INIT;
    desc.kinds = ZOE_LINE_JOINT | ZOE_LINE_LIMIT;
    desc.size = size;
    zoe_line *lines = calloc(capacity + 1, sizeof *lines);
    if (!lines)
        return ZOE_ERROR_MEMORY;
    zoe_status status = zoe_world_draw(world, &desc, lines, capacity, count);
    for (size_t i = 0; status == ZOE_OK && i < capacity && i < *count; i++)
        PUT(rows, XYZ(lines[i].from), XYZ(lines[i].to));
    free(lines);
    return status;
}

static zoe_status put_wheel(const zoe_world *world, zoe_body_id id, const zoe_vehicle_desc *vehicle,
                            uint32_t wheel, double **rows) {
    zoe_wheel_desc desc = ZOE_WHEEL_DESC_INIT;
    zoe_wheel_info info = ZOE_WHEEL_INFO_INIT;
    zoe_status status = zoe_world_wheel_desc(world, id, wheel, &desc);
    if (status == ZOE_OK)
        status = zoe_world_wheel_info(world, id, wheel, &info);
    PUT(*rows, XYZ(info.pose.position), XYZW(info.pose.rotation), XYZ(vehicle->forward),
        XYZ(vehicle->up), desc.radius);
    return status;
}

/* A row for each wheel, listed in the same way. */
ZOE_API zoe_status web_wheels(const zoe_world *world, double *rows, size_t capacity,
                              size_t *count) {
    size_t vehicles = 0;
    zoe_world_vehicles(world, NULL, 0, &vehicles);
    zoe_body_id *ids = calloc(vehicles + 1, sizeof *ids);
    if (!ids)
        return ZOE_ERROR_MEMORY;
    zoe_status status = zoe_world_vehicles(world, ids, vehicles, &vehicles);
    *count = 0;
    for (size_t i = 0; i < vehicles && status == ZOE_OK; i++) {
        zoe_vehicle_desc vehicle = ZOE_VEHICLE_DESC_INIT;
        status = zoe_world_vehicle_desc(world, ids[i], &vehicle);
        for (uint32_t wheel = 0; wheel < vehicle.wheel_count && status == ZOE_OK; wheel++)
            if (++*count <= capacity)
                status = put_wheel(world, ids[i], &vehicle, wheel, &rows);
    }
    free(ids);
    return status;
}

/* `line` is an origin and a direction. A miss gives a negative distance. */
ZOE_API zoe_status web_cast_ray(const zoe_world *world, const double *line, float max_distance,
                                uint32_t motions, double *row) {
    zoe_query_filter filter = ZOE_QUERY_FILTER_INIT;
    filter.motions = motions;
    const zoe_ray ray = {position_at(line), vec3_at(line + 3), max_distance};
    zoe_hit hit = {.body = ZOE_NO_ID};
    zoe_body_info info = ZOE_BODY_INFO_INIT;
    zoe_status status = zoe_world_cast_ray(world, &ray, &filter, &hit);
    if (hit.body != ZOE_NO_ID)
        status = zoe_world_body_info(world, hit.body, &info);
    PUT(row, hit.body == ZOE_NO_ID ? -1 : hit.distance, info.mass, HALVES(hit.body),
        XYZ(hit.normal));
    return status;
}

/* 0 for any other shape. */
ZOE_API float web_sphere_radius(const zoe_shape *shape) {
    const zoe_shape_desc form = form_of(shape);
    return form.type == ZOE_SHAPE_SPHERE ? form.radius : 0;
}

ZOE_API zoe_status web_settings(const zoe_world *world, double *row) {
    zoe_settings laws = ZOE_SETTINGS_INIT;
    zoe_status status = zoe_world_settings(world, &laws);
    PUT(row, laws.tick_rate, laws.planar, laws.limit_radius, XYZ(laws.limit_center),
        XYZ(laws.gravity));
    return status;
}
