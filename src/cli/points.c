#include "cli/points.h"

#include <inttypes.h>
#include <zoetrope/soft.h>

#include "cli/complain.h"

bool open_points(output *points, const char *path) {
    if (!open_output(points, path))
        return false;
    fputs("tick,id,vertex,x,y,z\n", points->stream);
    return true;
}

static bool write_body(const output *points, const zoe_world *world, zoe_body_id body) {
    const uint64_t tick = zoe_world_tick_count(world);
    const uint32_t count = zoe_world_vertex_count(world, body);
    for (uint32_t i = 0; i < count && !ferror(points->stream); i++) {
        zoe_position at;
        if (!succeeded(zoe_world_vertices(world, body, i, 1, &at, NULL, NULL), NULL))
            return false;
        fprintf(points->stream, "%" PRIu64 ",%" PRIu64 ",%" PRIu32 ",%.17g,%.17g,%.17g\n", tick,
                soft_number(body), i, at.x, at.y, at.z);
    }
    return output_is_sound(points);
}

bool write_points(const output *points, const zoe_world *world, const census *bodies) {
    for (size_t i = 0; i < bodies->soft_count; i++)
        if (!write_body(points, world, bodies->soft_ids[i]))
            return false;
    return true;
}
