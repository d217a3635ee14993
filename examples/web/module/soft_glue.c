/* Soft bodies, which are drawn by their vertices, and dragged by them since they take no joints. */
#include <math.h>
#include <stdlib.h>

#include "glue.h"

/* A hand takes the vertices that at rest lie within this share of the farthest one's distance. */
#define HANDFUL 0.25F
/* They close on the hand at this rate, 1/s, but no faster than this along any axis, m/s. */
#define PULL_RATE 12.0
#define PULL_SPEED 12.0

/* Three vertex numbers for each triangle: the first `capacity`, with the total in `*count`. */
ZOE_API zoe_status web_surface(const zoe_shape *shape, uint32_t *corners, size_t capacity,
                               size_t *count) {
    zoe_shape_desc form = ZOE_SHAPE_DESC_INIT;
    zoe_status status = zoe_shape_describe(shape, &form);
    *count = form.triangle_count;
    if (capacity > 0)
        memcpy(corners, form.triangles,
               3 * (capacity < *count ? capacity : *count) * sizeof *corners);
    return status;
}

/* Of all a world's bodies together. */
ZOE_API zoe_status web_vertex_count(const zoe_world *world, size_t *vertices) {
    size_t count = zoe_world_body_count(world);
    zoe_body_id *ids = calloc(count + 1, sizeof *ids);
    zoe_status status = ids ? zoe_world_bodies(world, ids, count, &count) : ZOE_ERROR_MEMORY;
    *vertices = 0;
    for (size_t i = 0; i < count && status == ZOE_OK; i++)
        *vertices += zoe_world_vertex_count(world, ids[i]);
    free(ids);
    return status;
}

static float distance(zoe_vec3 a, zoe_vec3 b) {
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

static float pull(double gap, float velocity) {
    return (float)fmax(-PULL_SPEED, fmin(PULL_RATE * gap, PULL_SPEED)) - velocity;
}

/* Pushes a handful of vertices, about vertex number `held`, towards the position `hand`. */
ZOE_API zoe_status web_pull(const zoe_world *world, zoe_edits *edits, zoe_body_id id, float mass,
                            uint32_t held, const double *hand) {
    zoe_body_desc body = ZOE_BODY_DESC_INIT;
    zoe_soft_desc rest = ZOE_SOFT_DESC_INIT;
    zoe_position at = {0};
    zoe_vec3 velocity = {0};
    zoe_status status = zoe_world_vertices(world, id, held, 1, &at, &velocity, NULL);
    if (status == ZOE_OK)
        status = zoe_world_body_desc(world, id, &body);
    if (status == ZOE_OK)
        status = zoe_shape_describe_soft(body.shape, &rest);
    if (status != ZOE_OK)
        return status;

    /* Half of the mean vertex's mass, since those at an edge are lighter. */
    const float share = mass / (float)rest.vertex_count / 2;
    const zoe_vec3 impulse = {share * pull(hand[0] - at.x, velocity.x),
                              share * pull(hand[1] - at.y, velocity.y),
                              share * pull(hand[2] - at.z, velocity.z)};
    float farthest = 0;
    for (uint32_t i = 0; i < rest.vertex_count; i++)
        farthest = fmaxf(farthest, distance(rest.vertices[i], rest.vertices[held]));
    for (uint32_t i = 0; i < rest.vertex_count && status == ZOE_OK; i++)
        if (distance(rest.vertices[i], rest.vertices[held]) <= HANDFUL * farthest)
            status = zoe_push_vertices(edits, id, &i, 1, &impulse);
    return status;
}
