#include "cli/soft_film.h"

#include <stdlib.h>
#include <string.h>
#include <zoetrope/zoetrope.h>

#include "cli/complain.h"
#include "cli/room.h"

#define MOST_BYTES (UINT64_C(1) << 30)

static bool add_tracks(soft_film *reel, const zoe_world *world, const census *bodies) {
    reel->tracks = calloc(bodies->soft_count, sizeof *reel->tracks);
    if (!reel->tracks)
        return COMPLAIN("out of memory");
    for (; reel->count < bodies->soft_count; reel->count++) {
        const zoe_body_id body = bodies->soft_ids[reel->count];
        zoe_body_desc desc = ZOE_BODY_DESC_INIT;
        if (!succeeded(zoe_world_body_desc(world, body, &desc), NULL))
            return false;
        reel->tracks[reel->count] =
            (soft_track){.body = body,
                         .shape = zoe_shape_retain(desc.shape),
                         .vertex_count = zoe_world_vertex_count(world, body)};
    }
    return true;
}

static bool read_vertices(const zoe_world *world, const soft_track *path, zoe_vec3 *vertices) {
    for (uint32_t i = 0; i < path->vertex_count; i++) {
        zoe_position at;
        if (!succeeded(zoe_world_vertices(world, path->body, i, 1, &at, NULL, NULL), NULL))
            return false;
        vertices[i] = (zoe_vec3){(float)at.x, (float)at.y, (float)at.z};
    }
    return true;
}

static bool follow(soft_film *reel, soft_track *path, const zoe_world *world, float seconds) {
    const size_t size = zoe_world_vertex_count(world, path->body) * sizeof(zoe_vec3);
    if (size == 0) {
        path->vanished = path->vanished > 0 ? path->vanished : seconds;
        return true;
    }
    soft_pose *poses = with_room(path->poses, path->count, &path->capacity, sizeof *poses);
    if (!poses)
        return COMPLAIN("out of memory");
    path->poses = poses;
    soft_pose *now = &poses[path->count++];
    *now = (soft_pose){seconds, seconds, malloc(size)};
    if (!now->vertices)
        return COMPLAIN("out of memory");
    if (!read_vertices(world, path, now->vertices))
        return false;
    if (path->count > 1 && memcmp((char *)now[-1].vertices, (char *)now->vertices, size) == 0) {
        now[-1].last_seen = seconds;
        free(now->vertices);
        path->count--;
        return true;
    }
    reel->bytes += size + POSES_A_MESH * sizeof(float);
    return reel->bytes <= MOST_BYTES ||
           COMPLAIN(
               "the soft bodies' animation would pass 1 GiB; keep fewer frames with --every K");
}

bool add_soft_frame(soft_film *reel, const zoe_world *world, const census *bodies, float seconds) {
    if (seconds == 0 && bodies->soft_count > 0 && !add_tracks(reel, world, bodies))
        return false;
    for (size_t i = 0; i < reel->count; i++)
        if (!follow(reel, &reel->tracks[i], world, seconds))
            return false;
    return true;
}

void free_soft_film(soft_film *reel) {
    for (size_t i = 0; i < reel->count; i++) {
        for (size_t k = 0; k < reel->tracks[i].count; k++)
            free(reel->tracks[i].poses[k].vertices);
        free(reel->tracks[i].poses);
        zoe_shape_release(reel->tracks[i].shape);
    }
    free(reel->tracks);
}
