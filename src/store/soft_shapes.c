#include "store/soft_shapes.h"

#include "store/records.h"

#include <stdio.h>

#define WHOLE(name, fields, first, size) \
    { name, fields, COUNT_OF(fields), COUNT_OF(fields), first, size }

/* zoe__check_soft has the ranges. */
static const field soft_fields[] = {
    FIELD(zoe_soft_desc, thickness, FLOAT, UNCHECKED),
    FIELD(zoe_soft_desc, stretch_stiffness, FLOAT, UNCHECKED),
    FIELD(zoe_soft_desc, bend_stiffness, FLOAT, UNCHECKED),
    FIELD(zoe_soft_desc, pressure, FLOAT, UNCHECKED),
    FIELD(zoe_soft_desc, youngs_modulus, FLOAT, UNCHECKED),
    FIELD(zoe_soft_desc, poisson_ratio, FLOAT, UNCHECKED),
    FIELD(zoe_soft_desc, damping, FLOAT, UNCHECKED),
    FIELD(zoe_soft_desc, self_collision, U32, UNCHECKED),
};
static const record_layout soft_layout =
    WHOLE("a soft shape", soft_fields, offsetof(zoe_soft_desc, thickness), 32);

static const field head_fields[] = {
    FIELD_NAMED("holds", pose_head, hold_count, U32, FINITE),
    FIELD(pose_head, rate, FLOAT, RANGE(0, 1e9F)),
    FIELD(pose_head, firm_rate, FLOAT, RANGE(0, 1e9F)),
    FIELD(pose_head, twist, VEC3, WITHIN(MAX_FORCE)),
    FIELD(pose_head, ties.min, VEC3, WITHIN(ZOE_MAX_SIZE)),
    FIELD(pose_head, ties.max, VEC3, WITHIN(ZOE_MAX_SIZE)),
};
static const record_layout head_layout = WHOLE("a pose", head_fields, 0, sizeof(pose_head));

static const field hold_fields[] = {
    FIELD(zoe_hold, body, U64, FINITE),
    FIELD(zoe_hold, anchor, POSITION, WITHIN(ZOE_MAX_POSITION)),
    FIELD(zoe_hold, vertex, U32, FINITE),
};
static const record_layout hold_layout =
    WHOLE("a hold", hold_fields, 0, offsetof(zoe_hold, reserved));

typedef struct vertex_state {
    vec3 position, velocity;
} vertex_state;

static const field vertex_fields[] = {
    FIELD(vertex_state, position, VEC3, WITHIN(2 * ZOE_MAX_SIZE)),
    FIELD(vertex_state, velocity, VEC3, WITHIN(ZOE_MAX_SPEED)),
};
static const record_layout vertex_layout =
    WHOLE("a vertex", vertex_fields, 0, sizeof(vertex_state));

static vertex_state vertex_of(const soft_shape *soft, uint32_t i) {
    return (vertex_state){soft->shape.desc.points[i],
                          soft->velocities ? soft->velocities[i] : v3_all(0)};
}

void zoe__put_soft_shape(writer *out, const zoe_shape *shape) {
    const soft_shape *soft = soft_of(shape);
    const zoe_soft_desc *desc = &soft->fabric->desc;
    zoe__put_record(out, &zoe__shape_layout,
                    &(zoe_shape_desc){.type = is_pose(shape) ? SHAPE_POSE : ZOE_SHAPE_SOFT});
    if (is_pose(shape)) {
        put_u64(out, shape->desc.source->hash);
        zoe__put_record(out, &head_layout, &soft->head);
        put_bytes(out, shape->desc.points, desc->vertex_count * sizeof(vec3));
        put_bytes(out, soft->velocities, desc->vertex_count * sizeof(vec3));
        for (uint32_t k = 0; k < soft->head.hold_count; k++)
            zoe__put_record(out, &hold_layout, &soft->holds[k]);
        return;
    }
    zoe__put_record(out, &soft_layout, desc);
    put_u32(out, desc->vertex_count);
    put_u32(out, desc->triangle_count);
    put_u32(out, desc->tetrahedron_count);
    put_bytes(out, desc->vertices, desc->vertex_count * sizeof(vec3));
    put_bytes(out, desc->triangles, 3 * sizeof(uint32_t) * desc->triangle_count);
    put_bytes(out, desc->tetrahedra, 4 * sizeof(uint32_t) * desc->tetrahedron_count);
}

zoe_status zoe__get_soft_shape(reader *in, arena *scratch, zoe_shape **shape) {
    zoe_soft_desc desc = ZOE_SOFT_DESC_INIT;
    TRY(zoe__get_record(in, &soft_layout, &desc));
    desc.vertex_count = get_u32(in);
    desc.triangle_count = get_u32(in);
    desc.tetrahedron_count = get_u32(in);
    desc.vertices = zoe__get_array(in, scratch, desc.vertex_count, sizeof(vec3));
    desc.triangles = zoe__get_array(in, scratch, desc.triangle_count, 3 * sizeof(uint32_t));
    desc.tetrahedra = zoe__get_array(in, scratch, desc.tetrahedron_count, 4 * sizeof(uint32_t));
    if (in->overrun || scratch->failed)
        return in->overrun ? ZOE_ERROR_FORMAT : FAIL_MEMORY();
    return zoe__make_soft_shape(scratch->pool, &desc, shape);
}

static zoe_status fill_pose(reader *in, const blank_pose *pose) {
    const uint32_t count = pose->made->shape.desc.point_count;
    get_bytes(in, pose->points, count * sizeof(vec3));
    get_bytes(in, pose->velocities, count * sizeof(vec3));
    for (uint32_t i = 0; i < count; i++) {
        const vertex_state state = vertex_of(pose->made, i);
        TRY(zoe__check_fields(&vertex_layout, &state));
    }
    for (uint32_t k = 0; k < pose->made->head.hold_count; k++) {
        zoe_hold *hold = &pose->holds[k];
        hold->reserved = 0;
        TRY(zoe__get_record(in, &hold_layout, hold));
        if (hold->vertex >= count || (k > 0 && hold->vertex <= hold[-1].vertex) ||
            hold->body == ZOE_LIMIT_ID)
            return FAIL(ZOE_ERROR_ARGUMENT,
                        "hold %u has a wrong vertex or body, or is out of order", k);
    }
    return zoe__finish_pose(pose->made, NULL) ? ZOE_OK : FAIL_MEMORY();
}

zoe_status zoe__get_pose(reader *in, const catalog *known, zoe_shape **shape) {
    const zoe_shape *rest = NULL;
    pose_head head;
    if (!can_hold(in, 1, sizeof(uint64_t)))
        return ZOE_ERROR_FORMAT;
    TRY(zoe__catalog_need(known, get_u64(in), &rest));
    if (!is_soft(rest) || is_pose(rest))
        return FAIL(ZOE_ERROR_ARGUMENT, "a pose must be of a soft shape");
    TRY(zoe__get_record(in, &head_layout, &head));
    if (!can_hold(in, rest->desc.point_count, sizeof(vertex_state)) ||
        !can_hold(in, head.hold_count, hold_layout.first_size))
        return ZOE_ERROR_FORMAT;
    const blank_pose pose = zoe__begin_pose(known->pool, rest, head.hold_count, 0);
    if (!pose.made)
        return FAIL_MEMORY();
    pose.made->head = head;
    *shape = &pose.made->shape;
    return fill_pose(in, &pose);
}

static bool name_item(const char *array, uint32_t index, zoe_difference *found) {
    const zoe_difference inner = *found;
    (void)snprintf(found->field, sizeof found->field, "%.10s[%u].%.40s", array, index, inner.field);
    return true;
}

bool zoe__poses_differ(const zoe_shape *a, const zoe_shape *b, zoe_difference *found) {
    const soft_shape *x = soft_of(a);
    const soft_shape *y = soft_of(b);
    for (uint32_t k = 0; x->head.hold_count == y->head.hold_count && k < x->head.hold_count; k++)
        if (zoe__fields_differ(&hold_layout, &x->holds[k], &y->holds[k], found))
            return name_item("holds", k, found);
    for (uint32_t i = 0; x->head.hold_count == y->head.hold_count && i < a->desc.point_count; i++) {
        const vertex_state states[] = {vertex_of(x, i), vertex_of(y, i)};
        if (zoe__fields_differ(&vertex_layout, &states[0], &states[1], found))
            return name_item("vertices", i, found);
    }
    return zoe__fields_differ(&head_layout, &x->head, &y->head, found);
}
