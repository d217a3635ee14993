/* The public calls that write edits of vertices, and those that read them. */
#include "base/float_mode.h"
#include "geometry/soft/soft_shape.h"
#include "world/edits.h"
#include "world/world.h"

#include <inttypes.h>

typedef struct vertex_items {
    edit_kind kind;
    zoe_body_id id, holder;
    const uint32_t *vertices;
    const vec3 *impulses;
    const dvec3 *positions;
} vertex_items;

static zoe_status add_item(zoe_edits *edits, uint64_t unused, const void *items, size_t index) {
    (void)unused;
    const vertex_items *all = items;
    edit_value value;
    memset(&value, 0, sizeof value.place);
    if (all->kind == EDIT_HOLD_VERTEX) {
        value.hold.body = all->holder;
        value.hold.vertex = all->vertices[index];
    } else if (all->kind == EDIT_MOVE_VERTEX) {
        value.place.position = all->positions[index];
        value.place.vertex = all->vertices[index];
    } else {
        value.push.vertex = all->vertices[index];
        value.push.impulse = all->impulses ? all->impulses[index] : v3_all(0);
    }
    return zoe__edits_add(edits, all->kind, all->id, &value, NULL);
}

static zoe_status add_items(zoe_edits *edits, vertex_items items, size_t count) {
    const uint32_t *vertices = items.vertices;
    REQUIRE_ARRAY(vertices, count);
    return zoe__edits_add_each(edits, items.kind, NULL, count, add_item, &items);
}

zoe_status zoe_pin_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                            size_t count) {
    return add_items(
        edits,
        (vertex_items){
            .kind = EDIT_HOLD_VERTEX, .id = id, .holder = ZOE_NO_ID, .vertices = vertices},
        count);
}

zoe_status zoe_attach_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                               size_t count, zoe_body_id body) {
    if (body >= ZOE_LIMIT_ID || body == id)
        return FAIL(ZOE_ERROR_ARGUMENT, "body must be the id of another body, got %" PRIu64, body);
    return add_items(
        edits,
        (vertex_items){.kind = EDIT_HOLD_VERTEX, .id = id, .holder = body, .vertices = vertices},
        count);
}

zoe_status zoe_release_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                                size_t count) {
    return add_items(
        edits, (vertex_items){.kind = EDIT_RELEASE_VERTEX, .id = id, .vertices = vertices}, count);
}

zoe_status zoe_push_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                             size_t count, const zoe_vec3 *impulses) {
    REQUIRE_ARRAY(impulses, count);
    return add_items(
        edits,
        (vertex_items){
            .kind = EDIT_PUSH_VERTEX, .id = id, .vertices = vertices, .impulses = impulses},
        count);
}

zoe_status zoe_move_vertices(zoe_edits *edits, zoe_body_id id, const uint32_t *vertices,
                             size_t count, const zoe_position *positions) {
    REQUIRE_ARRAY(positions, count);
    return add_items(
        edits,
        (vertex_items){
            .kind = EDIT_MOVE_VERTEX, .id = id, .vertices = vertices, .positions = positions},
        count);
}

/* ---- Reading */

uint32_t zoe_world_vertex_count(const zoe_world *world, zoe_body_id id) {
    const body *b = world ? zoe__world_find(world, id, NULL) : NULL;
    return b && b->traits->soft ? b->traits->shape->desc.point_count : 0;
}

static zoe_status need_soft(const zoe_world *world, zoe_body_id id, const body **b) {
    TRY(zoe__world_need(world, id, NULL, b));
    return (*b)->traits->soft ? ZOE_OK
                              : FAIL(ZOE_ERROR_ARGUMENT, "body %" PRIu64 " is not soft", id);
}

/* Weighted by area. */
static void find_normals(const body *b, uint32_t first, uint32_t count, vec3 *normals) {
    const zoe_shape_desc *mesh = &b->traits->shape->desc;
    for (uint32_t i = 0; i < count; i++)
        normals[i] = v3_all(0);
    for (const uint32_t *at = mesh->triangles, *end = at + 3 * (size_t)mesh->triangle_count;
         at < end; at += 3) {
        const vec3 corner = mesh->points[at[0]];
        const vec3 area =
            v3_cross(v3_sub(mesh->points[at[1]], corner), v3_sub(mesh->points[at[2]], corner));
        for (uint32_t k = 0; k < 3; k++)
            if (at[k] - first < count)
                normals[at[k] - first] = v3_add(normals[at[k] - first], area);
    }
    for (uint32_t i = 0; i < count; i++)
        normals[i] = quat_rotate(b->rotation, v3_unit_or(normals[i], v3_all(0)));
}

zoe_status zoe_world_vertices(const zoe_world *world, zoe_body_id id, uint32_t first,
                              uint32_t count, zoe_position *positions, zoe_vec3 *velocities,
                              zoe_vec3 *normals) {
    DEFAULT_FLOAT_MODE();
    const body *b = NULL;
    TRY(need_soft(world, id, &b));
    const soft_shape *soft = soft_of(b->traits->shape);
    if ((uint64_t)first + count > soft->shape.desc.point_count)
        return FAIL(ZOE_ERROR_ARGUMENT,
                    "body %" PRIu64 " has %u vertices, not %u from number %u on", id,
                    soft->shape.desc.point_count, count, first);
    const vec3 *points = soft->shape.desc.points + first;
    for (uint32_t i = 0; positions && i < count; i++)
        positions[i] = dv3_add(b->position, quat_rotate(b->rotation, points[i]));
    /* A sleeper keeps the last of its trembling for when it wakes. */
    const bool trembles = soft->velocities && !world_resting(world, id);
    const rigid_motion whole = {body_center_arm(b), b->velocity, b->spin};
    for (uint32_t i = 0; velocities && i < count; i++)
        velocities[i] =
            v3_add(fitted_velocity(&whole, quat_rotate(b->rotation, points[i])),
                   trembles ? quat_rotate(b->rotation, soft->velocities[first + i]) : v3_all(0));
    if (normals)
        find_normals(b, first, count, normals);
    return ZOE_OK;
}

zoe_status zoe_world_holds(const zoe_world *world, zoe_body_id id, zoe_hold *holds, size_t capacity,
                           size_t *count) {
    REQUIRE_ARRAY(holds, capacity);
    REQUIRE(count);
    const body *b = NULL;
    TRY(need_soft(world, id, &b));
    const soft_shape *soft = soft_of(b->traits->shape);
    *count = soft->head.hold_count;
    for (size_t k = 0; k < capacity && k < *count; k++)
        holds[k] = soft->holds[k];
    return ZOE_OK;
}
