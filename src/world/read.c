/* The public ways to read a world. */
#include "base/error.h"
#include "base/float_mode.h"
#include "base/hash.h"
#include "base/rotation.h"
#include "world/changes.h"
#include "world/edits.h"

#include <inttypes.h>
#include <string.h>

enum {
    FIRST_INFO_SIZE = 64
};

uint64_t zoe_world_tick_count(const zoe_world *world) {
    return world ? world->tick : 0;
}

size_t zoe_world_body_count(const zoe_world *world) {
    return world ? world->awake_count + world->resting_count : 0;
}

size_t zoe_world_awake_count(const zoe_world *world) {
    return world ? world->awake_count - world->awake_statics : 0;
}

bool zoe_world_has_body(const zoe_world *world, zoe_body_id id) {
    return world && zoe__world_find(world, id, NULL);
}

const zoe_event *zoe_world_events(const zoe_world *world, size_t *count) {
    if (count)
        *count = world ? world->event_count : 0;
    return world ? world->events : NULL;
}

zoe_status zoe__world_need(const zoe_world *world, zoe_body_id id, uint32_t *guess,
                           const body **found) {
    REQUIRE(world);
    *found = zoe__world_find(world, id, guess);
    if (!*found)
        return FAIL(ZOE_ERROR_NOT_FOUND, "body %" PRIu64 " is not in the world of tick %" PRIu64,
                    id, world->tick);
    return ZOE_OK;
}

zoe_status zoe_world_bodies(const zoe_world *world, zoe_body_id *bodies, size_t capacity,
                            size_t *count) {
    REQUIRE(world);
    REQUIRE(count);
    REQUIRE_ARRAY(bodies, capacity);
    *count = zoe_world_body_count(world);
    body_walk walk;
    zoe__body_walk_start(&walk, world);
    for (size_t i = 0; i < capacity && i < *count; i++)
        bodies[i] = zoe__body_walk_next(&walk, NULL)->id;
    return ZOE_OK;
}

#define OR_DIFFERS(kind, member, ...) \
    || memcmp((const char *)&a->member, (const char *)&b->member, sizeof a->member) != 0

static bool differ(const body *a, const body *b) {
    if (!a || !b)
        return true;
    return a->traits->hash != b->traits->hash BODY_STATE(OR_DIFFERS, SKIP_FIELD);
}

zoe_status zoe_world_changed_bodies(const zoe_world *world, const zoe_world *since,
                                    zoe_body_id *bodies, size_t capacity, size_t *count) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(world);
    REQUIRE(since);
    REQUIRE(count);
    REQUIRE_ARRAY(bodies, capacity);
    body_changes walk;
    zoe__body_changes_start(&walk, world, since);
    *count = 0;
    for (body_sides found; zoe__body_changes_next(&walk, &found);)
        if (differ(found.bodies[0], found.bodies[1]) && (*count)++ < capacity)
            bodies[*count - 1] = found.id;
    return ZOE_OK;
}

zoe_status zoe_world_body_state(const zoe_world *world, zoe_body_id id, zoe_body_state *state) {
    REQUIRE(state);
    return zoe_world_states(world, &id, 1, state);
}

zoe_status zoe_world_body_desc(const zoe_world *world, zoe_body_id id, zoe_body_desc *desc) {
    const body *b = NULL;
    TRY(zoe__world_need(world, id, NULL, &b));
    return zoe__describe_body(b, desc);
}

void zoe_body_info_init(zoe_body_info *info, size_t size) {
    const zoe_body_info defaults = ZOE_BODY_INFO_INIT;
    zoe__init_desc(&defaults, sizeof defaults, info, size);
}

zoe_status zoe_world_body_info(const zoe_world *world, zoe_body_id id, zoe_body_info *info) {
    DEFAULT_FLOAT_MODE();
    const body *b = NULL;
    TRY(zoe__world_need(world, id, NULL, &b));
    zoe_body_info full = {
        .awake = !body_is_static(b) && !world_resting(world, id),
        .center_of_mass = body_center(b),
        .mass = b->traits->mass,
        .inertia = v3_scale(b->traits->inertia.moments, b->traits->mass),
        .inertia_axes = quat_mul(b->rotation, b->traits->inertia.axes),
        .effort = 1U << b->spent_level,
        .inner_ticks = 1U << b->inner_level,
    };
    return zoe__write_desc("zoe_body_info", &full, sizeof full, FIRST_INFO_SIZE, info);
}

zoe_status zoe_world_body_hash(const zoe_world *world, zoe_body_id id, uint64_t *hash) {
    REQUIRE(hash);
    zoe_body_state state;
    TRY(zoe_world_body_state(world, id, &state));
    *hash = zoe__hash_bytes(&state, sizeof state, 0);
    return ZOE_OK;
}

/* As zoe__world_need, and quickest for the awake body after the last. The caller will read from
 * its id as far as the offset `end`. */
ALWAYS_INLINE zoe_status need_next(const zoe_world *world, zoe_body_id id, uint32_t *guess,
                                   size_t end, const body **found) {
    if (!world || *guess + 1 >= world->awake_count || world->awake[*guess + 1].id != id)
        return zoe__world_need(world, id, guess, found);
    *found = &world->awake[++*guess];
    const size_t ahead = 24 * sizeof(body);
    prefetch_bytes(*found, ahead + offsetof(body, id), 1);
    prefetch_bytes(*found, ahead + end - 1, 1);
    return ZOE_OK;
}

zoe_status zoe_world_states(const zoe_world *world, const zoe_body_id *bodies, size_t count,
                            zoe_body_state *states) {
    REQUIRE_ARRAY(bodies, count);
    REQUIRE_ARRAY(states, count);
    uint32_t guess = 0;
    for (size_t i = 0; i < count; i++) {
        const body *b = NULL;
        TRY(need_next(world, bodies[i], &guess, offsetof(body, marks), &b));
        states[i] = body_state(b);
    }
    return ZOE_OK;
}

zoe_status zoe_world_poses(const zoe_world *world, const zoe_body_id *bodies, size_t count,
                           zoe_pose *poses) {
    REQUIRE_ARRAY(bodies, count);
    REQUIRE_ARRAY(poses, count);
    uint32_t guess = 0;
    for (size_t i = 0; i < count; i++) {
        const body *b = NULL;
        TRY(need_next(world, bodies[i], &guess, offsetof(body, velocity), &b));
        poses[i] = (zoe_pose){b->position, b->rotation};
    }
    return ZOE_OK;
}

static zoe_pose pose_between(const body *a, const body *b, float fraction) {
    if (fraction == 1)
        return (zoe_pose){b->position, b->rotation};
    double t = fraction;
    dvec3 p = a->position;
    dvec3 q = b->position;
    vec3 turn = quat_to_turn(quat_mul(b->rotation, quat_inverse(a->rotation)));
    return (zoe_pose){{p.x + (q.x - p.x) * t, p.y + (q.y - p.y) * t, p.z + (q.z - p.z) * t},
                      quat_mul(quat_from_turn(v3_scale(turn, fraction)), a->rotation)};
}

zoe_status zoe_world_interpolate(const zoe_world *from, const zoe_world *to, float fraction,
                                 const zoe_body_id *bodies, size_t count, zoe_pose *poses) {
    DEFAULT_FLOAT_MODE();
    REQUIRE(from);
    REQUIRE(to);
    REQUIRE_ARRAY(bodies, count);
    REQUIRE_ARRAY(poses, count);
    TRY(zoe__check_range("fraction", fraction, 0, 1));
    uint32_t guesses[2] = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const body *a = zoe__world_find(from, bodies[i], &guesses[0]);
        const body *b = zoe__world_find(to, bodies[i], &guesses[1]);
        if (!a && !b)
            return FAIL(ZOE_ERROR_NOT_FOUND, "body %" PRIu64 " is in neither world", bodies[i]);
        poses[i] = pose_between(a ? a : b, b ? b : a, a && b ? fraction : 1);
    }
    return ZOE_OK;
}
