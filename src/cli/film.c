#include "cli/film.h"

#include <stdlib.h>
#include <zoetrope/shape.h>

#include "cli/complain.h"
#include "cli/room.h"

/* Two gibibytes of keys. A .glb file cannot pass four, and few viewers open one. */
#define MOST_KEYS (UINT64_C(1) << 26)

static bool add_key(film *reel, track *path, keyframe key) {
    if (++reel->keys > MOST_KEYS)
        return COMPLAIN("the animation would pass 2 GiB; keep fewer frames with --every K");
    keyframe *keys = with_room(path->keys, path->count, &path->capacity, sizeof key);
    if (!keys)
        return COMPLAIN("out of memory");
    path->keys = keys;
    keys[path->count++] = key;
    return true;
}

static bool same_pose(const keyframe *a, const keyframe *b) {
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && a->rotation.x == b->rotation.x &&
           a->rotation.y == b->rotation.y && a->rotation.z == b->rotation.z &&
           a->rotation.w == b->rotation.w;
}

static bool follow(film *reel, track *path, const zoe_body_state *state) {
    const zoe_position *at = &state->position;
    keyframe key = {reel->seconds, {(float)at->x, (float)at->y, (float)at->z}, state->rotation};
    float previous_frame = path->last_seen;
    path->last_seen = reel->seconds;
    if (path->count == 0)
        return add_key(reel, path, key);
    keyframe rest = path->keys[path->count - 1];
    if (same_pose(&rest, &key))
        return true;
    /* Without a key at the end of a rest, a viewer would spread the next move over all of it. */
    bool rested = rest.seconds < previous_frame;
    rest.seconds = previous_frame;
    return (!rested || add_key(reel, path, rest)) && add_key(reel, path, key);
}

static bool add_track(film *reel, const zoe_world *world, zoe_body_id body) {
    zoe_body_desc desc = ZOE_BODY_DESC_INIT;
    if (!succeeded(zoe_world_body_desc(world, body, &desc), NULL))
        return false;
    track *tracks = with_room(reel->tracks, reel->count, &reel->capacity, sizeof *tracks);
    if (!tracks)
        return COMPLAIN("out of memory");
    reel->tracks = tracks;
    tracks[reel->count++] =
        (track){.body = body,
                .shape = zoe_shape_retain(desc.shape),
                .motion = desc.motion,
                .sensor = desc.flags & ZOE_BODY_SENSOR || desc.fluid_density > 0};
    return true;
}

bool add_frame(film *reel, const zoe_world *world, const census *bodies) {
    zoe_settings settings = ZOE_SETTINGS_INIT;
    zoe_world_settings(world, &settings);
    uint64_t tick = zoe_world_tick_count(world);
    if (reel->frames++ == 0)
        reel->first_tick = tick;
    float seconds = (float)((double)(tick - reel->first_tick) / settings.tick_rate);
    if (reel->frames > 1 && seconds <= reel->seconds)
        return COMPLAIN("glTF's times cannot tell these frames apart; keep fewer with --every K");
    reel->seconds = seconds;

    size_t next = 0;
    for (size_t i = 0; i < reel->count || next < bodies->count; i++) {
        if (i == reel->count && !add_track(reel, world, bodies->ids[next]))
            return false;
        track *path = &reel->tracks[i];
        if (next < bodies->count && bodies->ids[next] == path->body) {
            if (!follow(reel, path, &bodies->states[next++]))
                return false;
        } else if (path->vanished == 0) {
            path->vanished = seconds;
        }
    }
    return add_soft_frame(&reel->soft, world, bodies, seconds);
}

void free_film(film *reel) {
    free_soft_film(&reel->soft);
    for (size_t i = 0; i < reel->count; i++) {
        zoe_shape_release(reel->tracks[i].shape);
        free(reel->tracks[i].keys);
    }
    free(reel->tracks);
}
