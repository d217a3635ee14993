/* A world on its way in, from a snapshot or from a delta. */
#include "base/error.h"
#include "store/sections.h"

#include <inttypes.h>

/* Far from where the count would wrap round, and from what any run can reach. */
#define LAST_TICK 0x1p62

loader zoe__begin_loading(const zoe_world *base, const catalog *shapes, bool exact) {
    return (loader){.world = zoe__world_start(shapes->pool, base),
                    .shapes = shapes,
                    .exact = exact,
                    .scratch = {.pool = shapes->pool}};
}

static zoe_status complete_world(loader *load) {
    if (!zoe__place_bodies(load))
        return FAIL_MEMORY();
    if (load->exact && !sums_agree(load->hash, zoe_world_hash(load->world)))
        return FAIL(ZOE_ERROR_FORMAT,
                    "damaged: the world does not have the hash that it was saved with");
    return ZOE_OK;
}

zoe_status zoe__end_loading(loader *load, zoe_status status, zoe_world **world) {
    if (status == ZOE_OK)
        status = complete_world(load);
    for (uint32_t i = 0; i < load->trait_count; i++)
        zoe__traits_release(load->traits[i]);
    zoe__arena_free(&load->scratch);
    if (status == ZOE_OK)
        *world = load->world;
    else
        zoe_world_release(load->world);
    return status;
}

zoe_status zoe__load_outcome(loader *load, uint64_t tick, uint64_t hash) {
    load->world->tick = tick;
    load->hash = hash;
    return zoe__check_range("tick", (double)tick, 0, LAST_TICK);
}

zoe_status zoe__load_traits(loader *load, const body_props *props, const zoe_shape *shape) {
    TRY(zoe__check_props_suit(props, shape));
    const traits *made = zoe__traits_create(load->scratch.pool, props, shape);
    if (!made)
        return FAIL_MEMORY();
    load->traits[load->trait_count++] = made;
    return ZOE_OK;
}

zoe_status zoe__load_overlap(loader *load, zoe_body_id sensor, zoe_body_id other) {
    if (sensor == other || !loaded_body(load, sensor) || !loaded_body(load, other) ||
        zoe__tree_find(load->world->overlaps, KEY_BOTH, sensor, other))
        return FAIL(ZOE_ERROR_ARGUMENT, "sensor %" PRIu64 " cannot overlap body %" PRIu64, sensor,
                    other);
    return zoe__world_set_overlap(load->world, sensor, other, true) ? ZOE_OK : FAIL_MEMORY();
}

zoe_status zoe__take_events(loader *load, uint32_t count, zoe_event **events) {
    if (count == 0)
        return ZOE_OK;
    const uint64_t bytes = (uint64_t)count * sizeof **events;
    *events = bytes > SIZE_MAX / 2
                  ? NULL
                  : zoe__buffer_take(load->scratch.pool, BUFFER_EVENTS, (size_t)bytes);
    if (!*events)
        return FAIL_MEMORY();
    load->world->events = memset(*events, 0, (size_t)bytes);
    load->world->event_count = count;
    return ZOE_OK;
}

zoe_status zoe__blame(const char *thing, uint64_t id, zoe_status status) {
    if (status != ZOE_ERROR_ARGUMENT)
        return status;
    return FAIL(status, "%s %" PRIu64 ": %s", thing, id, zoe_last_error());
}
